import sharp from 'sharp';
import { ImageError } from '../errors.js';
import { checkImageSize, MAX_PIXELS, type Image } from '../input/image.js';
import { checkOptions, describeValue, integerFrom } from '../input/options.js';
import { isCutGif } from './gif.js';
import { causeOf, readUpTo } from './read-file.js';

/** A photo's path or file: URL, or the bytes of its file. */
export type ImageSource = string | URL | Uint8Array;

export const MAX_IMAGE_BYTES = 2 ** 30;

/** By content, since extensions lie. sharp would also render SVG, at a cost that no limit on pixels bounds. */
const PHOTO_SIGNATURE = /^(\xff\xd8|\x89PNG|GIF8|RIFF....WEBP|II[*+]|MM.[*+]|....ftyp|BM)/s;
const BMP_SIZE_OFFSET = 18;

async function bytesOf(source: ImageSource): Promise<Buffer> {
  const bytes = ArrayBuffer.isView(source)
    ? Buffer.from(source.buffer, source.byteOffset, source.byteLength)
    : await readUpTo(source, MAX_IMAGE_BYTES);
  if (!bytes || bytes.length > MAX_IMAGE_BYTES) {
    throw new ImageError('IMAGE_TOO_LARGE', `it is past the limit of ${MAX_IMAGE_BYTES} bytes.`);
  }
  if (bytes.length === 0) throw new Error('it is empty');
  if (!PHOTO_SIGNATURE.test(bytes.toString('latin1', 0, 12))) {
    throw new ImageError('IMAGE_UNSUPPORTED', 'it is not a JPEG, PNG, WebP, AVIF, TIFF, GIF or BMP image.');
  }
  if (isCutGif(bytes, bytes)) throw new Error('it is cut off');
  return bytes;
}

async function decodeBmp(bytes: Buffer, maxPixels: number): Promise<Image> {
  checkSize(bytes.readInt32LE(BMP_SIZE_OFFSET), Math.abs(bytes.readInt32LE(BMP_SIZE_OFFSET + 4)), maxPixels);
  const { decode } = await import('bmp-ts');
  const { data, width, height } = decode(bytes, { toRGBA: true, maxResolutionInMP: Infinity });
  const pixels = sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false }).removeAlpha();
  return { data: await pixels.raw().toBuffer(), width, height, format: 'rgb' };
}

function checkSize(width: number, height: number, maxPixels: number): void {
  checkImageSize(width, height);
  if (width * height > maxPixels) {
    throw new ImageError('IMAGE_TOO_LARGE', `a ${width}×${height} image is past the limit of ${maxPixels} pixels.`);
  }
}

async function decode(bytes: Buffer, maxPixels: number): Promise<Image> {
  if (bytes.toString('latin1', 0, 2) === 'BM') return decodeBmp(bytes, maxPixels);
  try {
    // Some phones write JPEGs that decode whole but with a warning.
    const photo = sharp(bytes, { autoOrient: true, failOn: 'error', limitInputPixels: maxPixels });
    const { data, info } = await photo.toColourspace('srgb').removeAlpha().raw().toBuffer({ resolveWithObject: true });
    checkImageSize(info.width, info.height);
    return { data, width: info.width, height: info.height, format: 'rgb' };
  } catch (error) {
    if (/^....ftyphe[iv]/s.test(bytes.toString('latin1', 0, 12))) {
      const advice = 'Export it as JPEG, or on an iPhone choose Settings > Camera > Formats > Most Compatible.';
      throw new ImageError('IMAGE_UNSUPPORTED', `it is HEIC, which sharp does not decode. ${advice}`);
    }
    const { width, height } = await sharp(bytes, { limitInputPixels: false }).metadata();
    checkSize(width, height, maxPixels);
    throw error;
  }
}

export interface ReadImageOptions {
  /** Refuses larger photos before decoding them. Default, and at most, 2²⁸. */
  maxPixels?: number;
}

/** Decodes a photo as it is displayed: upright, in 8-bit sRGB, with format `rgb`. */
export async function readImage(source: ImageSource, options: ReadImageOptions = {}): Promise<Image> {
  checkOptions(options, { maxPixels: integerFrom(1, MAX_PIXELS) });
  const isBytes = ArrayBuffer.isView(source);
  if (!isBytes && typeof source !== 'string' && !(source instanceof URL)) {
    throw new ImageError('INVALID_IMAGE', `a photo is a path or a file's bytes, got ${describeValue(source)}.`);
  }
  try {
    return await decode(await bytesOf(source), options.maxPixels ?? MAX_PIXELS);
  } catch (cause) {
    const start = `${isBytes ? 'the photo' : String(source)} could not be read:`;
    if (cause instanceof ImageError) throw new ImageError(cause.code, `${start} ${cause.message}`);
    throw new ImageError('IMAGE_UNREADABLE', `${start} ${causeOf(cause)}.`, { cause });
  }
}
