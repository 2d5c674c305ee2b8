import { allocateStruct } from '../arena';

/** Trees are walked this many at a time, one in each byte of a vector. */
export const GROUP: i32 = 16;

/**
 * Boosted oblivious trees (Kohavi and Li 1995): all nodes of a level share one test, so a leaf's index is the bits of
 * the tests, first level highest. A test is `features[first] - features[second] > threshold`, on bytes below 128.
 */
@unmanaged
export class Forest {
  /** A multiple of GROUP. */
  trees: i32;
  /** At most 8. */
  depth: i32;
  outputs: i32;
  /** u16, u16 and i8, each [group][level][tree in group]. */
  firsts: usize;
  seconds: usize;
  thresholds: usize;
  /** i8 [tree][leaf][output]. */
  leaves: usize;
  /** f32 [output]: what one unit of a leaf is worth. */
  scales: usize;


  @inline
  testIndex(tree: i32, level: i32): i32 {
    return ((tree >> 4) * this.depth + level) * GROUP + (tree & 15);
  }
}

export function createForest(
  trees: i32,
  depth: i32,
  outputs: i32,
  firsts: usize,
  seconds: usize,
  thresholds: usize,
  leaves: usize,
  scales: usize,
): Forest {
  const forest = allocateStruct<Forest>();
  forest.trees = trees;
  forest.depth = depth;
  forest.outputs = outputs;
  forest.firsts = firsts;
  forest.seconds = seconds;
  forest.thresholds = thresholds;
  forest.leaves = leaves;
  forest.scales = scales;
  return forest;
}

/** The largest feature index that the forest reads, for validation. */
export function highestFeature(forest: Forest): i32 {
  let highest = i16x8.splat(0);
  for (let at = 0; at < forest.trees * forest.depth * 2; at += 16) {
    highest = i16x8.max_u(highest, i16x8.max_u(v128.load(forest.firsts + at), v128.load(forest.seconds + at)));
  }
  highest = i16x8.max_u(highest, i64x2.shuffle(highest, highest, 1, 0));
  highest = i16x8.max_u(highest, i64x2.shr_u(highest, 32));
  return max(i16x8.extract_lane_u(highest, 0), i16x8.extract_lane_u(highest, 1));
}


@inline
function gatherSixteen(features: usize, indices: usize): v128 {
  let low = v128.load32_zero(features + load<u16>(indices));
  let high = v128.load32_zero(features + load<u16>(indices, 16));
  low = v128.load8_lane(features + load<u16>(indices, 2), low, 1);
  high = v128.load8_lane(features + load<u16>(indices, 18), high, 1);
  low = v128.load8_lane(features + load<u16>(indices, 4), low, 2);
  high = v128.load8_lane(features + load<u16>(indices, 20), high, 2);
  low = v128.load8_lane(features + load<u16>(indices, 6), low, 3);
  high = v128.load8_lane(features + load<u16>(indices, 22), high, 3);
  low = v128.load8_lane(features + load<u16>(indices, 8), low, 4);
  high = v128.load8_lane(features + load<u16>(indices, 24), high, 4);
  low = v128.load8_lane(features + load<u16>(indices, 10), low, 5);
  high = v128.load8_lane(features + load<u16>(indices, 26), high, 5);
  low = v128.load8_lane(features + load<u16>(indices, 12), low, 6);
  high = v128.load8_lane(features + load<u16>(indices, 28), high, 6);
  low = v128.load8_lane(features + load<u16>(indices, 14), low, 7);
  high = v128.load8_lane(features + load<u16>(indices, 30), high, 7);
  return i64x2.shuffle(low, high, 0, 2);
}

/** Appends one test's outcome to sixteen leaf indices. */
@inline
export function descend(indices: v128, first: v128, second: v128, thresholds: v128): v128 {
  return i8x16.sub(i8x16.add(indices, indices), i8x16.gt_s(i8x16.sub(first, second), thresholds));
}


@inline
function sumOfFourLeaves(leaves: usize, offsets: v128): v128 {
  return i16x8.add(
    i16x8.add(
      v128.load8x8_s(leaves + i32x4.extract_lane(offsets, 0)),
      v128.load8x8_s(leaves + i32x4.extract_lane(offsets, 1)),
    ),
    i16x8.add(
      v128.load8x8_s(leaves + i32x4.extract_lane(offsets, 2)),
      v128.load8x8_s(leaves + i32x4.extract_lane(offsets, 3)),
    ),
  );
}


@inline
function sumOfEightLeaves(leaves: usize, offsets: v128): v128 {
  const low = sumOfFourLeaves(leaves, i32x4.extend_low_i16x8_u(offsets));
  return i16x8.add(low, sumOfFourLeaves(leaves, i32x4.extend_high_i16x8_u(offsets)));
}

/** Writes the forest's outputs to `result`, which has room for eight f32. Lanes past the outputs hold nonsense. */
export function predict(forest: Forest, features: usize, result: usize): void {
  const depth = forest.depth;
  const treeBytes = forest.outputs << depth;
  const leafBytes = i16x8.splat(<i16>forest.outputs);
  const treeStarts = i16x8.mul(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(<i16>treeBytes));
  let firsts = forest.firsts;
  let seconds = forest.seconds;
  let thresholds = forest.thresholds;
  let low = i32x4.splat(0);
  let high = low;
  for (let leaves = forest.leaves, end = leaves + forest.trees * treeBytes; leaves < end; leaves += GROUP * treeBytes) {
    let indices = i8x16.splat(0);
    for (let level = 0; level < depth; level++, firsts += 32, seconds += 32, thresholds += 16) {
      indices = descend(
        indices,
        gatherSixteen(features, firsts),
        gatherSixteen(features, seconds),
        v128.load(thresholds),
      );
    }
    const left = i16x8.add(i16x8.mul(i16x8.extend_low_i8x16_u(indices), leafBytes), treeStarts);
    const right = i16x8.add(i16x8.mul(i16x8.extend_high_i8x16_u(indices), leafBytes), treeStarts);
    const sums = i16x8.add(sumOfEightLeaves(leaves, left), sumOfEightLeaves(leaves + 8 * treeBytes, right));
    low = i32x4.add(low, i32x4.extend_low_i16x8_s(sums));
    high = i32x4.add(high, i32x4.extend_high_i16x8_s(sums));
  }
  v128.store(result, f32x4.mul(f32x4.convert_i32x4_s(low), v128.load(forest.scales)));
  v128.store(result, f32x4.mul(f32x4.convert_i32x4_s(high), v128.load(forest.scales, 16)), 16);
}

const singleResult = memory.data(32, 16);

/** The output of a forest that has one. */
export function predictOne(forest: Forest, features: usize): f32 {
  predict(forest, features, singleResult);
  return load<f32>(singleResult);
}
