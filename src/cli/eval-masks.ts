// The mask scores of `headpose eval`.
import { compareMasks } from '../evaluate/masks.js';
import type { Image } from '../input/image.js';
import type { FaceRow } from '../node/face-row.js';
import { readMask } from '../node/mask-file.js';
import type { Mask } from '../segmentation/mask.js';

/** The confusion of each face's mask with its row's, where both have one. */
export function compareRows(image: Image, rows: FaceRow[], faces: object[]): Promise<(number[][] | undefined)[]> {
  const truths = new Map<string, Promise<Mask>>();
  return Promise.all(
    rows.map(async ({ mask: path }, index) => {
      const { mask } = faces[index] as { mask?: Mask };
      if (path === undefined || !mask) return undefined;
      const truth = truths.get(path) ?? readMask(path, image);
      truths.set(path, truth);
      return compareMasks(await truth, mask);
    }),
  );
}
