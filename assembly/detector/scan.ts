import { allocate, allocateStruct } from '../arena';
import { CHANNELS } from '../features/cells';
import { descend, Forest, GROUP } from '../forest/forest';

/** Cells along the side of the scanning window. */
export const SCAN_CELLS: i32 = 10;
export const SCAN_FEATURES: i32 = SCAN_CELLS * SCAN_CELLS * CHANNELS;
/** Sixteen leaves of one byte are a vector, so one swizzle looks them up for sixteen windows. */
export const SCAN_DEPTH: i32 = 4;
export const REJECTED: i16 = i16.MIN_VALUE;
/** A tree as the scan reads it: two offsets and a threshold for each level. */
const TEST_BYTES: i32 = 12;

/** A soft cascade (Bourdev and Brandt 2005): a window is dropped once its sum falls to the floor of a group of trees. */
@unmanaged
export class Scanner {
  forest: Forest;
  /** i16 [group] */
  floors: usize;
  /** The pixels that a head of the size it looks for takes. */
  headPixels: f64;
  /** The tests as offsets into cells with this many bytes a channel. They are kept from call to call. */
  stride: i32;
  tests: usize;
}

export function createScanner(forest: Forest, floors: usize, headPixels: f64): Scanner {
  const scanner = allocateStruct<Scanner>();
  scanner.forest = forest;
  scanner.floors = floors;
  scanner.headPixels = headPixels;
  scanner.stride = 0;
  scanner.tests = allocate(forest.trees * SCAN_DEPTH * TEST_BYTES);
  return scanner;
}

/** A row of cells has one more channel, of zeros, for the tests that read a single cell. */
@inline
export function cellRowBytes(stride: i32): i32 {
  return stride * (CHANNELS + 1);
}


@inline
function offsetOf(feature: i32, stride: i32): i32 {
  if (feature >= SCAN_FEATURES) return stride * CHANNELS;
  const line = feature / SCAN_CELLS;
  return (line / CHANNELS) * cellRowBytes(stride) + (line % CHANNELS) * stride + (feature % SCAN_CELLS);
}

export function prepareTests(scanner: Scanner, stride: i32): void {
  if (scanner.stride == stride) return;
  scanner.stride = stride;
  const forest = scanner.forest;
  for (let tree = 0, at = scanner.tests; tree < forest.trees; tree++) {
    for (let level = 0; level < SCAN_DEPTH; level++, at += TEST_BYTES) {
      const test = forest.testIndex(tree, level);
      store<i32>(at, offsetOf(load<u16>(forest.firsts + test * 2), stride));
      store<i32>(at, offsetOf(load<u16>(forest.seconds + test * 2), stride), 4);
      store<u32>(at, <u32>load<u8>(forest.thresholds + test) * 0x01010101, 8);
    }
  }
}


@inline
function applyTest(indices: v128, cells: usize, test: usize): v128 {
  return descend(
    indices,
    v128.load(cells + load<i32>(test)),
    v128.load(cells + load<i32>(test, 4)),
    v128.load32_splat(test, 8),
  );
}

/** Scores the sixteen windows that start at `cells`, of which the first `count` exist. Returns whether any is left. */
export function scoreSixteen(scanner: Scanner, cells: usize, count: i32, scores: usize): bool {
  const counts = i16x8.splat(<i16>min(count, 16));
  let liveLeft = i16x8.lt_s(i16x8(0, 1, 2, 3, 4, 5, 6, 7), counts);
  let liveRight = i16x8.lt_s(i16x8(8, 9, 10, 11, 12, 13, 14, 15), counts);
  let left = i16x8.splat(0);
  let right = left;
  let test = scanner.tests;
  let leaves = scanner.forest.leaves;
  for (let floor = scanner.floors, end = floor + (scanner.forest.trees / GROUP) * 2; floor < end; floor += 2) {
    for (const groupEnd = leaves + GROUP * 16; leaves < groupEnd; leaves += 16, test += SCAN_DEPTH * TEST_BYTES) {
      let indices = applyTest(i8x16.splat(0), cells, test);
      indices = applyTest(indices, cells, test + TEST_BYTES);
      indices = applyTest(indices, cells, test + 2 * TEST_BYTES);
      const votes = i8x16.swizzle(v128.load(leaves), applyTest(indices, cells, test + 3 * TEST_BYTES));
      left = i16x8.add(left, i16x8.extend_low_i8x16_s(votes));
      right = i16x8.add(right, i16x8.extend_high_i8x16_s(votes));
    }
    liveLeft = v128.and(liveLeft, i16x8.gt_s(left, v128.load16_splat(floor)));
    liveRight = v128.and(liveRight, i16x8.gt_s(right, v128.load16_splat(floor)));
    if (!v128.any_true(v128.or(liveLeft, liveRight))) break;
  }
  v128.store(scores, v128.bitselect(left, i16x8.splat(REJECTED), liveLeft));
  v128.store(scores, v128.bitselect(right, i16x8.splat(REJECTED), liveRight), 16);
  return v128.any_true(v128.or(liveLeft, liveRight));
}
