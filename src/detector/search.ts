import type { Frame } from '../input/image.js';
import type { Search } from '../wasm/detector.js';
import { reductionFor } from '../wasm/plane.js';

type Size = Pick<Frame, 'width' | 'height'>;

/** A box is this many head sizes tall, and a scale finds heads from about 12% below its own. */
const FIRST_HEAD_PER_FACE = 1.12 / 1.18;

function defaultMinFaceSize({ width, height }: Size): number {
  return Math.max(Math.min(width, height) / 10, 24);
}

/** All of an image, from heads of `size` up. It is read no larger than the first scale needs. */
export function searchFromHead({ width, height }: Size, size: number, headPixels: number): Search {
  const reduction = reductionFor(size / headPixels);
  const region = {
    left: 0,
    top: 0,
    width: Math.ceil(width / reduction),
    height: Math.ceil(height / reduction),
    reduction,
  };
  return { region, size, levels: 64 };
}

export function fullSearch(image: Size, headPixels: number, minFaceSize = defaultMinFaceSize(image)): Search {
  return searchFromHead(image, minFaceSize * FIRST_HEAD_PER_FACE, headPixels);
}
