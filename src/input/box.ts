import { UsageError } from '../errors.js';
import { describeValue, isRecord } from './options.js';

/** Pixels from the top-left corner of the image as displayed. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const MAX_BOX_SIDE = 2 ** 20;

export function checkBox(box: Box, image: { width: number; height: number }): void {
  if (!isRecord(box)) {
    throw new UsageError('INVALID_BOX', `a box is { x, y, width, height }, got ${describeValue(box)}.`);
  }
  const { x, y, width, height } = box;
  const refuse = (cause: string): never => {
    const [left, top, across, down] = [x, y, width, height].map(describeValue);
    throw new UsageError(
      'INVALID_BOX',
      `the box { x: ${left}, y: ${top}, width: ${across}, height: ${down} } ${cause}`,
    );
  };
  if (![x, y, width, height].every(Number.isFinite)) refuse('must hold four finite numbers.');
  if (width <= 0 || height <= 0) refuse('is empty.');
  if (width < 1 || height < 1) refuse('is under one pixel. Is it in fractions of the image?');
  if (width > MAX_BOX_SIDE || height > MAX_BOX_SIDE) refuse(`is past the limit of ${MAX_BOX_SIDE} pixels a side.`);
  if (x >= image.width || y >= image.height || x + width <= 0 || y + height <= 0) {
    refuse(`lies wholly outside the ${image.width}×${image.height} image.`);
  }
}

export function intersectionArea(a: Box, b: Box): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return width > 0 && height > 0 ? width * height : 0;
}

export function overlapsImage(box: Box, { width, height }: { width: number; height: number }): boolean {
  return intersectionArea(box, { x: 0, y: 0, width, height }) > 0;
}

export function intersectionOverUnion(a: Box, b: Box): number {
  const shared = intersectionArea(a, b);
  return shared / (a.width * a.height + b.width * b.height - shared);
}

/** Where the cascade starts from a box. */
export function placeOfBox({ x, y, width, height }: Box): { x: number; y: number; size: number } {
  return { x: x + width / 2, y: y + height / 2, size: (width + height) / 2 };
}
