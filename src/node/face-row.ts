import type { Box } from '../input/box.js';

/** One row of a face table, with its paths resolved. */
export interface FaceRow {
  image: string;
  box: Box;
  yaw?: number;
  pitch?: number;
  roll?: number;
  mask?: string;
  subject?: string;
  /** From the optional columns head_x, head_y and head_size: a centre and a size that do not change with pose. */
  head?: { x: number; y: number; size: number };
  /** Names the row in messages, such as "faces.csv, line 12". */
  origin?: string;
}

/** The indices of each photo's rows, so that a photo is decoded once. */
export function rowsByPhoto(rows: readonly FaceRow[]): [image: string, indices: number[]][] {
  const photos = new Map<string, number[]>();
  rows.forEach(({ image }, index) => {
    if (!photos.get(image)?.push(index)) photos.set(image, [index]);
  });
  return [...photos];
}
