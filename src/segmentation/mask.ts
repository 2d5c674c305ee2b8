import { ImageError } from '../errors.js';
import type { Box } from '../input/box.js';
import { checkImageSize } from '../input/image.js';

/** A class's index in this list is its value in a mask. */
export const MASK_CLASSES = ['background', 'skin', 'hair', 'eyes', 'nose', 'mouth'] as const;
export type MaskClass = (typeof MASK_CLASSES)[number];

export type Colour = [red: number, green: number, blue: number];

/** FASSEG's colours, by class. */
export const MASK_COLOURS: readonly Colour[] = [
  [255, 0, 0],
  [255, 255, 0],
  [127, 0, 0],
  [0, 0, 255],
  [0, 255, 255],
  [0, 255, 0],
];

/** A class for each pixel of a rectangle of the photo, row by row. All around it is background. */
export interface Mask extends Box {
  data: Uint8Array;
}

export function invalidMask(name: string, fault: string): ImageError {
  return new ImageError('INVALID_MASK', `${name} ${fault}.`);
}

export function unknownClass(name: string, value: number, index: number, width: number): ImageError {
  const place = `(${index % width}, ${Math.floor(index / width)})`;
  return invalidMask(
    name,
    `has the unknown class ${value} at ${place}. Classes are 0 to 5: ${MASK_CLASSES.join(', ')}`,
  );
}

export function checkMask(mask: Mask, name = 'the mask'): void {
  const sides = [mask?.x, mask?.y, mask?.width, mask?.height];
  const isWhole = sides.every((side, index) => Number.isInteger(side) && side >= index >> 1);
  if (!isWhole || !/^Uint8(Clamped)?Array$/.test(mask.data?.[Symbol.toStringTag])) {
    throw invalidMask(name, 'must be { x, y, width, height, data }, in whole pixels and with a Uint8Array');
  }
  const { data, width, height } = mask;
  if (data.length !== width * height) throw invalidMask(name, `is ${width}×${height}, but holds ${data.length} values`);
  for (let index = 0; index < data.length; index++) {
    if (data[index] >= MASK_CLASSES.length) throw unknownClass(name, data[index], index, width);
  }
}

export function checkMaskFits(mask: Mask, { width, height }: { width: number; height: number }): void {
  if (mask.x + mask.width > width || mask.y + mask.height > height) {
    throw invalidMask(
      `a ${mask.width}×${mask.height} mask at (${mask.x}, ${mask.y})`,
      `does not fit in ${width}×${height}`,
    );
  }
}

/**
 * One mask of the whole photo. Where faces overlap, eyes, nose and mouth beat skin and hair, which beat background;
 * otherwise the earlier face wins.
 */
export function mergeMasks(size: { width: number; height: number }, masks: readonly Mask[]): Mask {
  const { width, height } = size;
  checkImageSize(width, height);
  const rank = [0, 1, 1, 2, 2, 2];
  const data = new Uint8Array(width * height);
  for (const mask of masks) {
    checkMask(mask);
    checkMaskFits(mask, size);
    for (let row = 0, from = 0; row < mask.height; row++) {
      for (let to = (mask.y + row) * width + mask.x, end = to + mask.width; to < end; to++, from++) {
        if (rank[mask.data[from]] > rank[data[to]]) data[to] = mask.data[from];
      }
    }
  }
  return { x: 0, y: 0, width, height, data };
}
