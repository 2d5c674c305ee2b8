import { extname } from 'node:path';
import sharp, { type FormatEnum, type OverlayOptions, type Sharp } from 'sharp';
import { facesToSvg, maskToPixels, type DrawnFace, type DrawOptions } from '../draw/index.js';
import { UsageError } from '../errors.js';
import { checkImage, PIXEL_BYTES, type Image } from '../input/image.js';
import { mergeMasks, type Mask } from '../segmentation/mask.js';
import { saveFile } from './write-file.js';

/** Pixels of any format and stride, as a sharp pipeline. */
export function toSharp(image: Image): Sharp {
  const { data, width, height, format, stride } = checkImage(image);
  const channels = PIXEL_BYTES[format];
  const row = (_: unknown, y: number): Uint8Array => data.subarray(y * stride, y * stride + width * channels);
  const packed = stride === width * channels ? data : Buffer.concat(Array.from({ length: height }, row));
  const pixels = sharp(packed, { raw: { width, height, channels }, limitInputPixels: false }).removeAlpha();
  if (!format.startsWith('b')) return pixels;
  return pixels.recomb([
    [0, 0, 1],
    [0, 1, 0],
    [1, 0, 0],
  ]);
}

type MaskedFace = DrawnFace & { mask?: Mask };

function maskLayers(image: Image, faces: readonly MaskedFace[]): OverlayOptions[] {
  const masks = faces.flatMap(({ mask }) => mask ?? []);
  if (masks.length === 0) return [];
  const { data, width, height } = maskToPixels(mergeMasks(image, masks));
  return [{ input: Buffer.from(data.buffer), raw: { width, height, channels: 4 }, limitInputPixels: false }];
}

export async function withFaces(image: Image, faces: readonly MaskedFace[], options?: DrawOptions): Promise<Sharp> {
  const overlay = Buffer.from(facesToSvg(image, faces, options));
  const { width, height, format } = image;
  // In one pipeline, sharp would blend by the alpha before dropping it.
  const opaque: Image =
    format === 'rgb'
      ? image
      : { data: await toSharp(image).toColourspace('srgb').raw().toBuffer(), width, height, format: 'rgb' };
  return toSharp(opaque).composite([...maskLayers(image, faces), { input: overlay, limitInputPixels: false }]);
}

/** Saves the image with its faces and their masks drawn on it, atomically. The extension of `file` chooses the format. */
export async function saveDrawing(
  file: string,
  image: Image,
  faces: readonly MaskedFace[],
  options?: DrawOptions,
): Promise<void> {
  const format = extname(file).slice(1).toLowerCase();
  if (!/^(jpe?g|png|webp|avif|tiff?|gif)$/.test(format)) {
    throw new UsageError('INVALID_OPTION', `${file} must end in .jpg, .png, .webp, .avif, .tiff or .gif.`);
  }
  const picture = (await withFaces(image, faces, options)).toFormat(format as keyof FormatEnum);
  await saveFile(file, await picture.toBuffer());
}
