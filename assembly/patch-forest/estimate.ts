import { allocate } from '../arena';
import { CHANNELS, computeChannels, integralImages } from '../features/channels';
import { Plane } from '../image/plane';
import { Forest, FULL_VOTE } from './forest';
import { CLASS_STEP, CLASSES, MAX_YAW } from './geometry';
import { collectVotes, patchCount } from './walk';

const FRONTAL = CLASSES >> 1;


@inline
function votesFor(totals: usize, index: i32): f64 {
  return <f64>load<u32>(totals + index * 4);
}

/** Step 7 of section 2.3. Without any vote it is the frontal class. */
function winningClass(totals: usize): i32 {
  let winner = FRONTAL;
  for (let index = 0; index < CLASSES; index++) if (votesFor(totals, index) > votesFor(totals, winner)) winner = index;
  return winner;
}

/**
 * A weighted mean of the classes. Cubing the votes keeps stray ones from pulling it towards frontal. The root of a class's
 * size undoes part of the balancing, which makes a rare profile win whenever a face is hard to read.
 */
function peakPosition(totals: usize, classSizes: usize): f64 {
  let sum: f64 = 0;
  let moment: f64 = 0;
  for (let index = 0; index < CLASSES; index++) {
    const votes = votesFor(totals, index);
    const weight = votes * votes * votes * sqrt(<f64>load<u32>(classSizes + index * 4));
    sum += weight;
    moment += weight * index;
  }
  return sum > 0 ? min(moment / sum, CLASSES - 1) : FRONTAL;
}

/** The votes within a class and a half of `position`. */
function support(totals: usize, position: f64): f64 {
  let sum: f64 = 0;
  for (let index = 0; index < CLASSES; index++) {
    sum += votesFor(totals, index) * min(max(2 - abs(position - index), 0), 1);
  }
  return sum;
}

/**
 * Valle et al. 2016, section 2.3, from step 3 on. crop: the face's box at 105×125.
 * Returns f64 values: the yaw, the winning class's yaw, the confidence, then each class's probability.
 */
export function estimatePatchYaw(forest: Forest, crop: Plane, trees: i32, stride: i32): usize {
  const totals = collectVotes(forest, integralImages(computeChannels(crop), CHANNELS), trees, stride);
  const position = peakPosition(totals, forest.classSizes);
  const result = allocate((3 + CLASSES) * 8);
  store<f64>(result, position * CLASS_STEP - MAX_YAW);
  store<f64>(result, winningClass(totals) * CLASS_STEP - MAX_YAW, 8);
  store<f64>(result, min(support(totals, position) / (trees * patchCount(stride) * FULL_VOTE), 1), 16);
  let sum: f64 = 0;
  for (let index = 0; index < CLASSES; index++) sum += votesFor(totals, index);
  for (let index = 0; index < CLASSES; index++) {
    store<f64>(result + index * 8, sum > 0 ? votesFor(totals, index) / sum : 1.0 / CLASSES, 24);
  }
  return result;
}
