// Grows one tree that predicts a vector. On one-hot vectors its criterion is Gini's, and on residuals least squares,
// so it serves both the paper's random forests and the CRF's boosted trees.
import { allocate, allocateStruct, allocateZeroed } from '../../arena';
import { highFloats, lowFloats, sumOfFloats } from '../../features/lanes';
import { Random } from '../../random';
import { LEAF } from '../forest';

/** A sample's record is lines of this many features. A node tries whole lines, since a cache line comes whole. */
export const LINE = 64;
/** The largest target, so that `BATCH` of them fit an i16. */
export const TARGET_ONE = 63;
const BATCH = 512;
/** All features of a line are compared on 32 thresholds, and the best one then on all 256. */
const COARSE_SHIFT = 3;
const COARSE_BINS = 256 >> COARSE_SHIFT;
const FINE_SAMPLES = 8192;


@unmanaged
export class Grower {
  /** `lines` lines of bytes for each sample. */
  records: usize;
  lines: i32;
  /** For each byte of a record, the u16 feature that it holds. */
  columns: usize;
  /** For each sample, eight i16: up to seven targets, then 1. */
  targets: usize;
  maxDepth: i32;
  minLeaf: i32;
  linesPerNode: i32;
  /** A node chooses its feature on this many of its samples. */
  searchSamples: i32;
  /** The least that a split must gain. */
  minGain: f32;
  random: Random;

  /** The tree so far, in a model's form, and the address after each leaf's last member. */
  tests: usize;
  thresholds: usize;
  leafEnds: usize;
  nodeCount: i32;
  splitCount: i32;
  leafCount: i32;

  spare: usize;
  copies: usize;
  batchSums: usize;
  sums: usize;
  bestGain: f32;
  bestColumn: i32;
  bestBin: i32;


  @inline
  record(member: usize): usize {
    return this.records + <usize>load<u32>(member) * <usize>(this.lines * LINE);
  }


  @inline
  target(member: usize): v128 {
    return v128.load(this.targets + (load<u32>(member) << 4));
  }
}

/** For trees of up to `members` samples. A `minGain` of 1 is about what setting one stray sample apart gains. */
export function createGrower(
  records: usize,
  lines: i32,
  columns: usize,
  samples: i32,
  members: i32,
  maxDepth: i32,
  minLeaf: i32,
  linesPerNode: i32,
  searchSamples: i32,
  minGain: f32,
): Grower {
  const grower = allocateStruct<Grower>();
  grower.records = records;
  grower.lines = lines;
  grower.columns = columns;
  grower.targets = allocate(samples << 4);
  grower.maxDepth = maxDepth;
  grower.minLeaf = minLeaf;
  grower.linesPerNode = linesPerNode;
  grower.searchSamples = searchSamples;
  grower.minGain = minGain * <f32>(TARGET_ONE * TARGET_ONE);
  grower.tests = allocate(4 << maxDepth);
  grower.thresholds = allocate(1 << maxDepth);
  grower.leafEnds = allocate(4 << maxDepth);
  grower.spare = allocate(members * 4);
  grower.copies = allocate(BATCH * (LINE + 16));
  grower.batchSums = allocateZeroed((LINE * COARSE_BINS) << 4);
  grower.sums = allocate((LINE * COARSE_BINS) << 5);
  return grower;
}

/** Moves `bins` histogram cells from i16 to the running f32 sums. */
function flushBatch(grower: Grower, bins: i32, isFirst: bool): void {
  const keep = i32x4.splat(isFirst ? 0 : -1);
  for (let cell = grower.batchSums, sum = grower.sums, end = cell + (bins << 4); cell < end; cell += 16, sum += 32) {
    const batch = v128.load(cell);
    v128.store(sum, f32x4.add(v128.and(v128.load(sum), keep), lowFloats(batch)));
    v128.store(sum, f32x4.add(v128.and(v128.load(sum, 16), keep), highFloats(batch)), 16);
    v128.store(cell, i16x8.splat(0));
  }
}

/** |sum|² / count. The count's own lane adds the same to every split. */
@inline
function purity(low: v128, high: v128): v128 {
  return f32x4.div(f32x4.add(f32x4.mul(low, low), f32x4.mul(high, high)), v128.shuffle<f32>(high, high, 3, 3, 3, 3));
}

/** Tries each threshold of one feature's histogram. */
function sweep(grower: Grower, sums: usize, bins: i32, column: i32, minSide: f32): void {
  let allLow = f32x4.splat(0),
    allHigh = allLow,
    low = allLow,
    high = allLow;
  for (let bin = 0; bin < bins; bin++) {
    allLow = f32x4.add(allLow, v128.load(sums + (bin << 5)));
    allHigh = f32x4.add(allHigh, v128.load(sums + (bin << 5), 16));
  }
  const unsplit = purity(allLow, allHigh);
  const most = f32x4.extract_lane(allHigh, 3) - minSide;
  for (let bin = 0; bin < bins; bin++) {
    low = f32x4.add(low, v128.load(sums + (bin << 5)));
    high = f32x4.add(high, v128.load(sums + (bin << 5), 16));
    const count = f32x4.extract_lane(high, 3);
    if (count > most) return;
    if (count < minSide) continue;
    const split = f32x4.add(purity(low, high), purity(f32x4.sub(allLow, low), f32x4.sub(allHigh, high)));
    const gain = f32x4.extract_lane(sumOfFloats(f32x4.sub(split, unsplit)), 0);
    if (gain > grower.bestGain) {
      grower.bestGain = gain;
      grower.bestColumn = column;
      grower.bestBin = bin;
    }
  }
}


@inline
function addTarget(cell: usize, target: v128): void {
  v128.store(cell, i16x8.add(v128.load(cell), target));
}


@inline
function addCoarse(cells: usize, values: usize, lane: i32, target: v128): void {
  addTarget(cells + ((lane * COARSE_BINS) << 4) + (((<usize>load<u8>(values + lane)) >> COARSE_SHIFT) << 4), target);
}

/** `stride` bytes lie between the members that are looked at. */
function searchLine(grower: Grower, start: usize, end: usize, stride: i32, line: i32): void {
  const batchSums = grower.batchSums;
  for (let member = start; member < end;) {
    const isFirst = member == start;
    const last = min(end, member + BATCH * stride);
    // Copying the batch first lets its cache misses overlap.
    const copies = grower.copies;
    let copy = copies;
    for (let each = member; each < last; each += stride, copy += LINE + 16) {
      const values = grower.record(each) + line * LINE;
      for (let at = 0; at < LINE; at += 16) v128.store(copy + at, v128.load(values + at));
      v128.store(copy, grower.target(each), LINE);
    }
    for (let first = 0; first < LINE; first += 16) {
      const cells = batchSums + ((first * COARSE_BINS) << 4);
      for (let sample = copies; sample < copy; sample += LINE + 16) {
        const target = v128.load(sample, LINE);
        for (let four = 0; four < 16; four += 4) {
          const values = sample + first + four;
          const own = cells + ((four * COARSE_BINS) << 4);
          addCoarse(own, values, 0, target);
          addCoarse(own, values, 1, target);
          addCoarse(own, values, 2, target);
          addCoarse(own, values, 3, target);
        }
      }
    }
    member = last;
    flushBatch(grower, LINE * COARSE_BINS, isFirst);
  }
  const minSide = <f32>max((grower.minLeaf * 4) / stride, 1);
  for (let lane = 0; lane < LINE; lane++) {
    sweep(grower, grower.sums + ((lane * COARSE_BINS) << 5), COARSE_BINS, line * LINE + lane, minSide);
  }
}

function searchThreshold(grower: Grower, start: usize, end: usize, stride: i32, column: i32): void {
  for (let member = start; member < end;) {
    const isFirst = member == start;
    for (const last = min(end, member + BATCH * stride); member < last; member += stride) {
      addTarget(grower.batchSums + ((<usize>load<u8>(grower.record(member) + column)) << 4), grower.target(member));
    }
    flushBatch(grower, 256, isFirst);
  }
  sweep(grower, grower.sums, 256, column, <f32>max((grower.minLeaf * 4) / stride, 1));
}

/** Keeps the order on each side. Returns where the members that pass the threshold begin. */
function partition(grower: Grower, start: usize, end: usize, column: i32, threshold: i32): usize {
  const spare = grower.spare;
  // The values are read in a pass of their own, so that no store's address waits on a cache miss.
  for (let member = start, copy = spare; member < end; member += 4, copy += 4) {
    store<u32>(copy, (load<u32>(member) << 1) | u32(<i32>load<u8>(grower.record(member) + column) > threshold));
  }
  let left = start;
  let right = spare;
  for (let copy = spare, last = spare + (end - start); copy < last; copy += 4) {
    const marked = load<u32>(copy);
    store<u32>(left, marked >> 1);
    store<u32>(right, marked >> 1);
    left += (~marked & 1) << 2;
    right += (marked & 1) << 2;
  }
  memory.copy(left, spare, right - spare);
  return left;
}

function isPure(grower: Grower, start: usize, end: usize): bool {
  const first = grower.target(start);
  for (let member = start; member < end; member += 4)
    if (v128.any_true(v128.xor(first, grower.target(member)))) return false;
  return true;
}

/** Bytes between members such that at most `limit` of `count` are looked at. */
@inline
function strideFor(count: i32, limit: i32): i32 {
  return ((count + limit - 1) / limit) * 4;
}

function findSplit(grower: Grower, start: usize, end: usize): bool {
  const count = <i32>((end - start) >> 2);
  if (count < 2 * grower.minLeaf || isPure(grower, start, end)) return false;
  grower.bestGain = 0;
  const first = grower.random.below(grower.lines);
  for (let line = first; line < first + min(grower.linesPerNode, grower.lines); line++) {
    searchLine(grower, start, end, strideFor(count, grower.searchSamples), line % grower.lines);
  }
  if (grower.bestGain == 0) return false;
  grower.bestGain = grower.minGain;
  searchThreshold(grower, start, end, strideFor(count, FINE_SAMPLES), grower.bestColumn);
  return grower.bestGain > grower.minGain;
}

function growNode(grower: Grower, start: usize, end: usize, depth: i32): void {
  const test = grower.tests + grower.nodeCount++ * 2;
  if (depth == grower.maxDepth || !findSplit(grower, start, end)) {
    store<u16>(test, LEAF);
    store<usize>(grower.leafEnds + grower.leafCount++ * 4, end);
    return;
  }
  store<u16>(test, load<u16>(grower.columns + grower.bestColumn * 2));
  store<u8>(grower.thresholds + grower.splitCount++, grower.bestBin);
  const middle = partition(grower, start, end, grower.bestColumn, grower.bestBin);
  growNode(grower, start, middle, depth + 1);
  growNode(grower, middle, end, depth + 1);
}

/** members: `count` u32 sample numbers, which end up grouped by leaf. */
export function growTree(grower: Grower, members: usize, count: i32, random: Random): void {
  grower.random = random;
  grower.nodeCount = grower.splitCount = grower.leafCount = 0;
  growNode(grower, members, members + count * 4, 0);
}

export function grownLeafCount(grower: Grower): i32 {
  return grower.leafCount;
}

export function grownTests(grower: Grower): usize {
  return grower.tests;
}

export function grownThresholds(grower: Grower): usize {
  return grower.thresholds;
}
