import { ImageError } from '../errors.js';
import { describeValue, isRecord } from './options.js';

export const PIXEL_BYTES = { rgba: 4, rgb: 3, bgra: 4, bgr: 3, gray: 1 } as const;
export const MAX_PIXELS = 2 ** 28;
export const MAX_SIDE = 65_535;

export type PixelFormat = keyof typeof PIXEL_BYTES;

/** Pixels, row by row from the top. An `ImageData` is one. Alpha is ignored. */
export interface Image {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
  /** Default `rgba`. */
  format?: PixelFormat;
  /** Bytes from one row to the next. Default: no padding. */
  stride?: number;
}

/** An image that has passed {@link checkImage}. */
export interface Frame extends Required<Image> {
  data: Uint8Array;
}

function invalid(message: string): ImageError {
  return new ImageError('INVALID_IMAGE', message);
}

/** By tag, since `instanceof` fails on arrays from another frame or realm. */
function isByteArray(data: unknown): data is Uint8Array {
  return ArrayBuffer.isView(data) && /^Uint8(Clamped)?Array$/.test((data as Uint8Array)[Symbol.toStringTag]);
}

function lengthHint(length: number, pixels: number): string {
  if (length === 0) return ' Was its buffer transferred to a worker?';
  const format = Object.entries(PIXEL_BYTES).find(([, bytes]) => bytes * pixels === length)?.[0];
  return format ? ` Pass format: '${format}'?` : ' If its rows are padded, pass stride.';
}

export function checkImageSize(width: number, height: number): void {
  if (!Number.isInteger(width) || !Number.isInteger(height) || width < 1 || height < 1) {
    const size = `${describeValue(width)}×${describeValue(height)}`;
    throw invalid(`an image's width and height must be positive whole numbers, got ${size}.`);
  }
  if (width * height > MAX_PIXELS || width > MAX_SIDE || height > MAX_SIDE) {
    const limit = `${MAX_PIXELS} pixels and ${MAX_SIDE} a side`;
    throw new ImageError('IMAGE_TOO_LARGE', `a ${width}×${height} image is past the limit of ${limit}.`);
  }
}

export function checkImage(image: Image): Frame {
  if (!isRecord(image) || !isByteArray(image.data)) {
    const got = isRecord(image) ? `data of ${describeValue(image.data)}` : describeValue(image);
    throw invalid(`an image is { data, width, height } with decoded pixels in a Uint8Array, got ${got}.`);
  }
  const { data, width, height, format = 'rgba' } = image;
  checkImageSize(width, height);
  if (typeof format !== 'string' || !Object.hasOwn(PIXEL_BYTES, format)) {
    throw invalid(`format must be one of ${Object.keys(PIXEL_BYTES).join(', ')}, got ${describeValue(format)}.`);
  }
  const rowBytes = width * PIXEL_BYTES[format];
  const { stride = rowBytes } = image;
  if (!Number.isInteger(stride) || stride < rowBytes) {
    throw invalid(
      `a ${width}-pixel ${format} row needs a stride of ${rowBytes} or more, got ${describeValue(stride)}.`,
    );
  }
  // Without a stride, spare bytes mean a wrong format, which would give a wrong answer.
  const needed = stride * (height - 1) + rowBytes;
  if (image.stride === undefined ? data.length !== needed : data.length < needed) {
    const hint = lengthHint(data.length, width * height);
    throw invalid(`a ${width}×${height} ${format} image needs ${needed} bytes, got ${data.length}.${hint}`);
  }
  return { data: new Uint8Array(data.buffer, data.byteOffset, needed), width, height, format, stride };
}
