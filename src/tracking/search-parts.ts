import { searchFromHead } from '../detector/search.js';
import type { Frame } from '../input/image.js';
import type { Search } from '../wasm/detector.js';

/** As SCALE_STEP in assembly/detector/pyramid.ts. */
const SCALE_STEP = 1.2599210498948732;

/** The upper or lower half of a search, with room for the heads that lie across the middle. */
function half(search: Search, lower: boolean): Search {
  const { region } = search;
  const height = Math.min(Math.ceil(region.height / 2 + (0.9 * search.size) / region.reduction), region.height);
  return { ...search, region: { ...region, height, top: lower ? (region.height - height) * region.reduction : 0 } };
}

/**
 * Splits a full search into parts of about equal cost, one for each frame. Most heads show at two neighbouring scales,
 * so the order keeps neighbours apart, and a new head is met twice in a round.
 */
export function splitSearch(frame: Frame, full: Search, headPixels: number): Search[] {
  const scales = (first: number, levels: number): Search => {
    let { size } = full;
    for (let level = 0; level < first; level++) size *= SCALE_STEP;
    return { ...searchFromHead(frame, size, headPixels), levels };
  };
  const finest = scales(0, 1);
  return [half(finest, false), scales(3, 2), scales(1, 1), half(finest, true), scales(5, full.levels), scales(2, 1)];
}
