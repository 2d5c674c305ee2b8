// The two kinds of tree ensemble. Each call grows one tree, and returns its leaves.
import { allocate } from '../../arena';
import { highFloats, lowFloats, roundLanes } from '../../features/lanes';
import { Random } from '../../random';
import { CERTAIN, SCORES_PER_DOUBLING, softmax } from '../field';
import { CLASSES } from '../forest';
import { Grower, growTree, TARGET_ONE } from './tree';

/** The class of an eye, nose or mouth that belongs to another pose. */
const RIVAL = 6;
const EYES = 3;
/** A leaf's probabilities add up to this. */
const LEAF_ONE: f32 = 63;
/** Samples of no class added to each leaf, so that a small one is never sure. */
const LEAF_DOUBT: f32 = 1;

/** Sample numbers with a running total of their weights, as pairs of u32. */
function drawFrom(list: usize, count: i32, random: Random): u32 {
  const wanted = <u32>random.below(load<i32>(list + (count - 1) * 8, 4));
  let first = 0;
  for (let left = count; left > 1;) {
    const half = left >> 1;
    first += select(half, 0, load<u32>(list + (first + half - 1) * 8, 4) <= wanted);
    left -= half;
  }
  return load<u32>(list + first * 8);
}

/**
 * One tree of a pose's random forest, on `ownCount` samples of that pose and `rivalCount` of other poses, drawn with
 * replacement. A rival's eye, nose or mouth counts equally toward every class, so the forest is sure only of its own.
 * classes: a byte for each of `samples`. weights: two bytes for each, its weight as the pose's own and as a rival.
 */
export function growPoseTree(
  grower: Grower,
  classes: usize,
  weights: usize,
  samples: i32,
  ownCount: i32,
  rivalCount: i32,
  seed: u32,
  stream: u32,
): usize {
  const random = Random.create(seed, stream);
  const members = allocate((ownCount + rivalCount) * 4);
  const own = allocate(samples * 8);
  const rivals = allocate(samples * 8);
  let ownListed = 0,
    rivalsListed = 0,
    ownTotal = 0,
    rivalTotal = 0;
  for (let sample = 0; sample < samples; sample++) {
    let part = <i32>load<u8>(classes + sample);
    const asOwn = <i32>load<u8>(weights + sample * 2);
    const asRival = (<i32>load<u8>(weights + sample * 2, 1)) >> (part >= EYES ? 0 : 1);
    if (asOwn + asRival == 0) continue;
    if (random.below(asOwn + asRival) < asOwn) {
      store<i32>(own + ownListed * 8, sample);
      store<i32>(own + ownListed++ * 8, (ownTotal += asOwn + asRival), 4);
    } else {
      if (part >= EYES) part = RIVAL;
      store<i32>(rivals + rivalsListed * 8, sample);
      store<i32>(rivals + rivalsListed++ * 8, (rivalTotal += asOwn + asRival), 4);
    }
    v128.store(grower.targets + (sample << 4), i16x8(0, 0, 0, 0, 0, 0, 0, 1));
    store<i16>(grower.targets + (sample << 4) + part * 2, TARGET_ONE);
  }
  let count = 0;
  while (ownListed && count < ownCount) store<u32>(members + count++ * 4, drawFrom(own, ownListed, random));
  for (let rival = 0; rivalsListed && rival < rivalCount; rival++)
    store<u32>(members + count++ * 4, drawFrom(rivals, rivalsListed, random));
  growTree(grower, members, count, random);

  const leaves = allocate(grower.leafCount * CLASSES);
  for (let leaf = 0, member = members; leaf < grower.leafCount; leaf++) {
    let low = f32x4.splat(0),
      high = f32x4(0, 0, LEAF_DOUBT * <f32>TARGET_ONE, LEAF_DOUBT);
    for (const end = load<usize>(grower.leafEnds + leaf * 4); member < end; member += 4) {
      low = f32x4.add(low, lowFloats(grower.target(member)));
      high = f32x4.add(high, highFloats(grower.target(member)));
    }
    const even = f32x4.splat(f32x4.extract_lane(high, 2) / <f32>CLASSES);
    const scale = f32x4.splat(LEAF_ONE / (f32x4.extract_lane(high, 3) * <f32>TARGET_ONE));
    storeLeaf(
      leaves,
      leaf,
      roundLanes(f32x4.mul(f32x4.add(low, even), scale), f32x4.mul(f32x4.add(high, even), scale)),
    );
  }
  return leaves;
}

/** Writes two bytes past the leaf. */
@inline
function storeLeaf(leaves: usize, leaf: i32, values: v128): void {
  v128.store64_lane(leaves + leaf * CLASSES, i8x16.narrow_i16x8_s(values, values), 0);
}

/** Leaves are rounded to this many scores, which makes the model file compress far better. */
const LEAF_GRAIN: i16 = 2;
const MAX_STEP: i16 = 12;
/** Added to each leaf's curvature. */
const RIDGE: f32 = 8;


@inline
function residualOf(probabilities: v128, part: i32): v128 {
  const truth = v128.and(i16x8.eq(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(<i16>part)), i16x8.splat(<i16>CERTAIN));
  return i16x8.sub(truth, probabilities);
}

/**
 * One tree of multi-class gradient boosting (Friedman 2001), with a Newton step in each leaf.
 * scores: each sample's vector, to which the tree is added.
 */
export function growBoostedTree(
  grower: Grower,
  classes: usize,
  scores: usize,
  samples: i32,
  rate: f32,
  seed: u32,
  stream: u32,
): usize {
  const members = allocate(samples * 4);
  const probabilities = allocate(samples << 4);
  const toTarget = i16x8.splat(<i16>((TARGET_ONE << 15) / CERTAIN));
  for (let sample = 0; sample < samples; sample++) {
    const current = softmax(v128.load(scores + (sample << 4)));
    const target = i16x8.q15mulr_sat_s(residualOf(current, load<u8>(classes + sample)), toTarget);
    v128.store(probabilities + (sample << 4), current);
    v128.store(grower.targets + (sample << 4), i16x8.replace_lane(target, 7, 1));
    store<u32>(members + sample * 4, sample);
  }
  growTree(grower, members, samples, Random.create(seed, stream));

  const leaves = allocate(grower.leafCount * CLASSES);
  const scale = f32x4.splat((rate * <f32>SCORES_PER_DOUBLING) / Mathf.LN2 / <f32>LEAF_GRAIN);
  for (let leaf = 0, start = members; leaf < grower.leafCount; leaf++) {
    const end = load<usize>(grower.leafEnds + leaf * 4);
    let lowSlope = f32x4.splat(0),
      highSlope = lowSlope;
    let lowCurve = f32x4.splat(RIDGE * <f32>CERTAIN),
      highCurve = lowCurve;
    for (let member = start; member < end; member += 4) {
      const current = v128.load(probabilities + (load<u32>(member) << 4));
      const residual = residualOf(current, load<u8>(classes + load<u32>(member)));
      const curve = i16x8.q15mulr_sat_s(current, i16x8.shl(i16x8.sub(i16x8.splat(<i16>CERTAIN), current), 1));
      lowSlope = f32x4.add(lowSlope, lowFloats(residual));
      highSlope = f32x4.add(highSlope, highFloats(residual));
      lowCurve = f32x4.add(lowCurve, lowFloats(curve));
      highCurve = f32x4.add(highCurve, highFloats(curve));
    }
    let step = roundLanes(
      f32x4.mul(f32x4.div(lowSlope, lowCurve), scale),
      f32x4.mul(f32x4.div(highSlope, highCurve), scale),
    );
    step = i16x8.mul(
      i16x8.min_s(i16x8.max_s(step, i16x8.splat(-MAX_STEP)), i16x8.splat(MAX_STEP)),
      i16x8.splat(LEAF_GRAIN),
    );
    storeLeaf(leaves, leaf, step);
    for (; start < end; start += 4) {
      const score = scores + (load<u32>(start) << 4);
      v128.store(score, i16x8.add_sat_s(v128.load(score), step));
    }
  }
  return leaves;
}
