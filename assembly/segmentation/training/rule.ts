// Fits the learned pose rule by stochastic gradient descent on its cross-entropy.
import { allocate, allocateZeroed } from '../../arena';
import { roundLanes, sumOfFloats } from '../../features/lanes';
import { Random } from '../../random';
import { POSES, Sites } from '../classify';
import {
  createWindow,
  describePose,
  FIRST_SUPPORT,
  measureSupport,
  POSE_FEATURES,
  SUPPORT_COPIES,
  wholeWindow,
  Window,
} from '../descriptor';
import { Field } from '../field';
import { toDistribution, yawOfPose } from '../rule';
import { Scene } from '../scene';

const VECTOR_BYTES = POSE_FEATURES * 4;
/** The first step, for descriptors of unit length. Steps fall evenly to zero. */
const RATE = 1.5;
/** How far a window moves and grows, as a share of its size. */
const JITTER = 0.015;

function jittered(window: Window, mirrored: bool, random: Random): Window {
  const x = window.x + window.width * random.uniform(-JITTER, JITTER);
  const y = window.y + window.height * random.uniform(-JITTER, JITTER);
  const scale = 1 + 2 * random.uniform(-JITTER, JITTER);
  return createWindow(x, y, window.width * (mirrored ? -scale : scale), window.height * scale);
}

/** `count` descriptors of one crop, through slightly different windows. Every second is of its mirror image. */
export function describeJitteredPoses(
  sites: Sites,
  scene: Scene,
  maps: Field,
  count: i32,
  seed: u32,
  stream: u32,
): usize {
  const random = Random.create(seed, stream);
  const descriptors = allocate(count * POSE_FEATURES);
  const head = wholeWindow(maps);
  const support = measureSupport(sites);
  for (let copy = 0; copy < count; copy++) {
    const mirrored = copy % 2 == 1;
    const target = descriptors + copy * POSE_FEATURES;
    describePose(scene, maps, support, jittered(head, mirrored, random), target);
  }
  return descriptors;
}

/** Writes the descriptor less `mean` as floats. */
function centre(descriptor: usize, mean: usize, target: usize): void {
  for (let at = 0; at < VECTOR_BYTES; at += 16, descriptor += 4) {
    const bytes = i32x4.extend_low_i16x8_u(v128.load8x8_u(descriptor));
    v128.store(target + at, f32x4.sub(f32x4.convert_i32x4_s(bytes), v128.load(mean + at)));
  }
}


@inline
function product(first: usize, second: usize): v128 {
  return f32x4.mul(v128.load(first), v128.load(second));
}

function dot(first: usize, second: usize): f64 {
  let sums = f32x4.splat(0);
  for (const end = first + VECTOR_BYTES; first < end; first += 64, second += 64) {
    const near = f32x4.add(product(first, second), product(first + 16, second + 16));
    const far = f32x4.add(product(first + 32, second + 32), product(first + 48, second + 48));
    sums = f32x4.add(sums, f32x4.add(near, far));
  }
  return f32x4.extract_lane(sumOfFloats(sums), 0);
}

/** target += `factor` × `source`. */
function addScaled(target: usize, source: usize, factor: f64): void {
  const factors = f32x4.splat(<f32>factor);
  for (const end = target + VECTOR_BYTES; target < end; target += 32, source += 32) {
    v128.store(target, f32x4.add(v128.load(target), f32x4.mul(v128.load(source), factors)));
    v128.store(target, f32x4.add(v128.load(target, 16), f32x4.mul(v128.load(source, 16), factors)), 16);
  }
}

/** A bell of width `spread` around `yaw`, as 13 f64. */
function labelDistribution(yaw: f64, spread: f64, target: usize): void {
  for (let pose = 0; pose < POSES; pose++) {
    const distance = (yawOfPose(pose) - min(max(yaw, -90), 90)) / spread;
    store<f64>(target + pose * 8, -0.5 * distance * distance);
  }
  toDistribution(target);
}

/** Rounds `values` to the i8 `weights`, and returns what one unit is worth. `values` become the rounded ones. */
function quantise(values: usize, weights: usize): f32 {
  const end = values + POSES * VECTOR_BYTES;
  let largest: f32 = 1e-12;
  for (let at = values; at < end; at += 4) largest = max(largest, abs(load<f32>(at)));
  const scale = f32x4.splat(127 / largest);
  for (let at = values; at < end; at += 32, weights += 8) {
    v128.store(at, f32x4.nearest(f32x4.mul(v128.load(at), scale)));
    v128.store(at, f32x4.nearest(f32x4.mul(v128.load(at, 16), scale)), 16);
    const rounded = roundLanes(v128.load(at), v128.load(at, 16));
    v128.store64_lane(weights, i8x16.narrow_i16x8_s(rounded, rounded), 0);
  }
  return largest / 127;
}

/**
 * Adds `trust` × a forest's mean support to its own pose's score. Descent alone gives the support too little weight
 * where people are few: it is measured as on unseen people, while the other features can be learned by heart.
 */
function trustForests(values: usize, trust: f64): void {
  const weight = <f32>(trust / (3 * 255 * SUPPORT_COPIES));
  for (let place = 0; place < POSES * SUPPORT_COPIES; place++) {
    const own = values + (place % POSES) * VECTOR_BYTES + (FIRST_SUPPORT + place * 4) * 4;
    v128.store(own, f32x4.add(v128.load(own), f32x4(weight, weight, weight, 0)));
  }
}

/** A pose whose share is this close to its label's is not worth a pass over the weights. */
const NEGLIGIBLE_ERROR = 0.002;

/** yaws: an f32 for each of `count` descriptors. Fills `weights` and `terms` as `applyPoseRule` reads them. */
export function fitPoseRule(
  descriptors: usize,
  yaws: usize,
  count: i32,
  epochs: i32,
  spread: f64,
  decay: f64,
  trust: f64,
  seed: u32,
  weights: usize,
  terms: usize,
): void {
  const values = allocateZeroed(POSES * VECTOR_BYTES);
  const mean = allocateZeroed(VECTOR_BYTES);
  const sample = allocate(VECTOR_BYTES);
  let variance: f64 = 1;
  for (let index = 0; index < count; index++) {
    centre(descriptors + <usize>index * POSE_FEATURES, mean, sample);
    addScaled(mean, sample, 1 / <f64>(index + 1));
    variance += dot(sample, sample) / count;
  }

  const random = Random.create(seed, 0);
  const biases = allocateZeroed(POSES * 8);
  const shares = allocate(POSES * 8);
  const labels = allocate(POSES * 8);
  // The weights are `values` × `shrinkage`, so that decay costs no pass over them.
  let shrinkage: f64 = 1;
  for (let step: f64 = 0, steps = <f64>count * epochs; step < steps; step++) {
    const index = random.below(count);
    const rate = RATE * (1 - step / steps);
    centre(descriptors + <usize>index * POSE_FEATURES, mean, sample);
    for (let pose = 0; pose < POSES; pose++) {
      store<f64>(
        shares + pose * 8,
        dot(values + pose * VECTOR_BYTES, sample) * shrinkage + load<f64>(biases + pose * 8),
      );
    }
    toDistribution(shares);
    labelDistribution(load<f32>(yaws + index * 4), spread, labels);
    shrinkage /= 1 + rate * decay;
    for (let pose = 0; pose < POSES; pose++) {
      const own = values + pose * VECTOR_BYTES;
      const error = load<f64>(labels + pose * 8) - load<f64>(shares + pose * 8);
      store<f64>(biases + pose * 8, load<f64>(biases + pose * 8) + 0.05 * rate * error);
      if (abs(error) > NEGLIGIBLE_ERROR) addScaled(own, sample, (rate * error) / (variance * shrinkage));
      if (shrinkage < 0.5) addScaled(own, own, shrinkage - 1);
    }
    if (shrinkage < 0.5) shrinkage = 1;
  }

  trustForests(values, trust / shrinkage);
  const unit = quantise(values, weights) * shrinkage;
  for (let pose = 0; pose < POSES; pose++) {
    store<f32>(terms + pose * 4, <f32>(load<f64>(biases + pose * 8) - unit * dot(values + pose * VECTOR_BYTES, mean)));
  }
  store<f32>(terms + POSES * 4, <f32>unit);
}
