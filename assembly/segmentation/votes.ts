// Steps 2b to 4 of the paper's Algorithm 1, and the probability maps that follow from the votes.
import { allocate, allocateZeroed } from '../arena';
import { highFloats, largestLane, lowFloats } from '../features/lanes';
import { POSES, Sites } from './classify';
import { CERTAIN, classLanes, createField, Field, toProbabilities } from './field';
import { CROP_HEIGHT } from './lattice';

/** Eyes, nose and mouth, as a set of classes. */
const FACE_PARTS = 0b111000;
/** Training draws the small classes far more often than they occur; their probabilities are scaled back by this. */
const PART_WEIGHT: f32 = 0.4;

/**
 * Each site goes to the pose whose forest is surest of any class, if that class is in the bit set `classes`.
 * A site on which two forests are equally sure goes to neither. Returns 13 i32.
 */
export function countVotes(sites: Sites, classes: i32): usize {
  const votes = allocateZeroed(POSES * 4);
  for (let site = 0; site < sites.count; site++) {
    let surest = sites.sum(0, site);
    for (let pose = 1; pose < POSES; pose++) surest = i16x8.max_s(surest, sites.sum(pose, site));
    surest = v128.and(surest, classLanes());
    const peak = largestLane(surest);
    const part = 1 << ctz(i16x8.bitmask(i16x8.eq(surest, peak)));
    if (!(part & classes)) continue;
    let winners = 0;
    for (let pose = 0; pose < POSES; pose++) {
      winners |= i32((i16x8.bitmask(i16x8.eq(sites.sum(pose, site), peak)) & part) != 0) << pose;
    }
    const tally = votes + ctz(winners) * 4;
    if (popcnt(winners) == 1) store<i32>(tally, load<i32>(tally) + 1);
  }
  return votes;
}

/** The pose with the most votes. A tie goes to the one whose neighbours have more, then to the more frontal. */
export function mostVotedPose(votes: usize): i32 {
  let best = 0;
  let bestRank: i64 = -1;
  for (let pose = 0; pose < POSES; pose++) {
    const tally = votes + pose * 4;
    const neighbours = (pose > 0 ? load<i32>(tally - 4) : 0) + (pose < POSES - 1 ? load<i32>(tally + 4) : 0);
    const rank = ((<i64>load<i32>(tally)) << 32) + (neighbours << 4) + (POSES - abs(pose - POSES / 2));
    if (rank > bestRank) {
      best = pose;
      bestRank = rank;
    }
  }
  return best;
}

/** A forest spreads its doubt of the pose evenly over the classes. Takes that even part, which says nothing, away. */
@inline
export function aboveDoubt(sums: v128): v128 {
  const least = v128.not(largestLane(v128.not(v128.shuffle<i32>(sums, sums, 0, 1, 2, 2))));
  return v128.and(i16x8.sub_sat_s(sums, least), classLanes());
}

/** Each site's class probabilities: the mean of the 13 forests, weighted by the face parts' votes. */
export function mixForests(sites: Sites): usize {
  const votes = countVotes(sites, FACE_PARTS);
  const weights = allocate(POSES * 4);
  const floor = <f32>sites.count / 2000;
  for (let pose = 0; pose < POSES; pose++) store<f32>(weights + pose * 4, <f32>load<i32>(votes + pose * 4) + floor);
  const mixed = allocate(sites.count << 4);
  for (let site = 0; site < sites.count; site++) {
    let low = f32x4.splat(0);
    let high = f32x4.splat(0);
    for (let pose = 0; pose < POSES; pose++) {
      const weight = v128.load32_splat(weights + pose * 4);
      const own = aboveDoubt(sites.sum(pose, site));
      low = f32x4.add(low, f32x4.mul(lowFloats(own), weight));
      high = f32x4.add(high, f32x4.mul(highFloats(own), weight));
    }
    low = f32x4.mul(low, f32x4(1, 1, 1, PART_WEIGHT));
    high = f32x4.mul(high, f32x4.splat(PART_WEIGHT));
    // With no preference at all, the site is background.
    v128.store(mixed + (site << 4), toProbabilities(f32x4.add(low, f32x4(1e-3, 0, 0, 0)), high));
  }
  return mixed;
}

/** The probability maps. Superpixels are drawn at every `superpixelStep` pixels, and pixels on their own grid. */
export function probabilityMaps(sites: Sites, mixed: usize, superpixelStep: i32): Field {
  const labels = sites.superpixels;
  const step = labels ? superpixelStep : sites.step;
  const maps = createField(sites.cropWidth / step, CROP_HEIGHT / step);
  if (!labels) {
    for (let site = 0; site < sites.count; site++) {
      v128.store(maps.data + (load<i32>(sites.places + site * 4) << 4), v128.load(mixed + (site << 4)));
    }
    return maps;
  }
  for (let y = step >> 1, node = maps.data; y < CROP_HEIGHT; y += step) {
    for (
      let label = labels.at(step >> 1, y), end = labels.at(labels.width, y);
      label < end;
      label += step * 2, node += 16
    ) {
      v128.store(node, v128.load(mixed + ((<usize>load<u16>(label)) << 4)));
    }
  }
  return maps;
}

/** From 0 to 1: the geometric mean of the highest probabilities of eyes, nose and mouth. */
export function faceEvidence(maps: Field): f64 {
  let peaks = i16x8.splat(0);
  for (let node = maps.data, end = node + maps.bytes; node < end; node += 16)
    peaks = i16x8.max_s(peaks, v128.load(node));
  const eyes = <f64>i16x8.extract_lane_s(peaks, 3);
  return min(Math.cbrt(eyes * i16x8.extract_lane_s(peaks, 4) * i16x8.extract_lane_s(peaks, 5)) / CERTAIN, 1);
}
