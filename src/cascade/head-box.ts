// How a forehead-to-chin box lies around a head, as the medians of the model-labelled tables have it.
import { placeOfBox, type Box } from '../input/box.js';
import type { HeadState, Place } from '../wasm/head-region.js';
import type { Pose } from '../wasm/rotation.js';

/** How far the box's centre lies ahead of the head's, in head sizes. */
const LEAD = 0.11;
/** An upright box's height, in head sizes. */
const TALLNESS = 1.14;

export function boxOfHead({ place: { x, y, size }, pose: { direction, matrix } }: HeadState): Box {
  const rolled = matrix[1] * matrix[1];
  const width = size * (0.87 - 0.07 * direction[0] * direction[0] + 0.25 * rolled);
  const height = size * (TALLNESS - 0.25 * rolled);
  return {
    x: x + LEAD * size * direction[0] - width / 2,
    y: y - LEAD * size * direction[1] - height / 2,
    width,
    height,
  };
}

export function placeOfHeadIn(box: Box, { direction }: Pose): Place {
  const { x, y, size: meanSide } = placeOfBox(box);
  // A profile's or a half-hidden face's box is narrow.
  const size = Math.max(meanSide, box.height / TALLNESS);
  return { x: x - LEAD * size * direction[0], y: y + LEAD * size * direction[1], size };
}
