// The learned pose rule: a linear model of a distribution over the 13 poses (Geng and Xia 2014).
import { allocate } from '../arena';
import { sumOfFloats } from '../features/lanes';
import { POSES, Sites } from './classify';
import { describePose, measureSupport, POSE_FEATURES, wholeWindow } from './descriptor';
import { Field } from './field';
import { Scene } from './scene';

export const POSE_STEP = 15;


@inline
export function yawOfPose(pose: i32): f64 {
  return (pose - POSES / 2) * POSE_STEP;
}

/** Turns 13 f64 scores into probabilities, in place. */
export function toDistribution(scores: usize): void {
  const end = scores + POSES * 8;
  let peak = load<f64>(scores);
  let total: f64 = 0;
  for (let at = scores; at < end; at += 8) peak = max(peak, load<f64>(at));
  for (let at = scores; at < end; at += 8) {
    store<f64>(at, Math.exp(load<f64>(at) - peak));
    total += load<f64>(at);
  }
  for (let at = scores; at < end; at += 8) store<f64>(at, load<f64>(at) / total);
}

function weigh(descriptor: usize, weights: usize): f64 {
  let sums = i32x4.splat(0);
  for (let at = 0; at < POSE_FEATURES; at += 8) {
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(v128.load8x8_u(descriptor + at), v128.load8x8_s(weights + at)));
  }
  return f32x4.extract_lane(sumOfFloats(f32x4.convert_i32x4_s(sums)), 0);
}

/** The yaw with half of the distribution on each side, where each pose's share is spread evenly over its 15°. */
function medianYaw(shares: usize): f64 {
  let pose = 0;
  let missing = 0.5;
  while (pose < POSES - 1 && load<f64>(shares + pose * 8) < missing) missing -= load<f64>(shares + pose++ * 8);
  return min(max(yawOfPose(pose) + (missing / load<f64>(shares + pose * 8) - 0.5) * POSE_STEP, -90), 90);
}

/**
 * weights: i8 [pose][feature]. terms: an f32 bias for each pose, then what one unit of a weight is worth.
 * Returns 14 f64: each pose's probability, then their median yaw.
 */
export function applyPoseRule(sites: Sites, scene: Scene, maps: Field, weights: usize, terms: usize): usize {
  const descriptor = allocate(POSE_FEATURES);
  describePose(scene, maps, measureSupport(sites), wholeWindow(maps), descriptor);
  const result = allocate((POSES + 1) * 8);
  for (let pose = 0; pose < POSES; pose++) {
    const score = weigh(descriptor, weights + pose * POSE_FEATURES) * load<f32>(terms + POSES * 4);
    store<f64>(result + pose * 8, score + load<f32>(terms + pose * 4));
  }
  toDistribution(result);
  store<f64>(result + POSES * 8, medianYaw(result));
  return result;
}
