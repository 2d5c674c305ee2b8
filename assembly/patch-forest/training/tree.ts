// Grows one tree (Valle et al. 2016, sections 2.2 and 3.3), and writes it in the stored form.
import { allocate, allocateStruct } from '../../arena';
import { FULL_VOTE, NodeKind, TEST_BYTES, TreeCursor } from '../forest';
import { CLASSES } from '../geometry';
import { classOf, Samples, shuffleFront, swap } from './samples';
import { Choice, findSplit } from './split';

/** A larger node chooses its test on a random sample of this many patches. */
const MAX_SCORED = 2048;


@unmanaged
class Grower {
  samples: Samples;
  tests: i32;
  thresholds: i32;
  minLeaf: i32;
  maxVariance: f64;
  choice: Choice;
  /** An i32 for each class. */
  classCounts: usize;
  output: TreeCursor;
}

/** Fills `classCounts`, and returns the largest. */
function countClasses(grower: Grower, patches: usize, count: i32): i32 {
  memory.fill(grower.classCounts, 0, CLASSES * 4);
  let largest = 0;
  for (let index = 0; index < count; index++) {
    const entry = grower.classCounts + classOf(grower.samples.yaw(load<i32>(patches + index * 4))) * 4;
    store<i32>(entry, load<i32>(entry) + 1);
    largest = max(largest, load<i32>(entry));
  }
  return largest;
}

function yawVariance(samples: Samples, patches: usize, count: i32): f64 {
  let sum: f64 = 0;
  let squares: f64 = 0;
  for (let index = 0; index < count; index++) {
    const yaw = <f64>samples.yaw(load<i32>(patches + index * 4));
    sum += yaw;
    squares += yaw * yaw;
  }
  return (squares - (sum * sum) / count) / count;
}

/** Returns whether the leaf votes. */
function writeLeaf(grower: Grower, patches: usize, count: i32): bool {
  const output = grower.output;
  const votes = yawVariance(grower.samples, patches, count) <= grower.maxVariance;
  store<u8>(output.kinds++, votes ? NodeKind.Voting : NodeKind.Silent);
  for (let index = 0; votes && index < CLASSES; index++) {
    store<u8>(output.votes++, (load<i32>(grower.classCounts + index * 4) * FULL_VOTE + (count >> 1)) / count);
  }
  return votes;
}

function writeSplit(output: TreeCursor, samples: Samples, choice: Choice): void {
  store<u8>(output.kinds++, NodeKind.Split);
  store<u8>(output.tests, choice.channel);
  store<u32>(output.tests, load<u32>(samples.rectangle(choice.channel, choice.first)), 1);
  store<u32>(output.tests, load<u32>(samples.rectangle(choice.channel, choice.second)), 5);
  store<i16>(output.thresholds, choice.threshold);
  output.tests += TEST_BYTES;
  output.thresholds += 2;
}

/** Moves the patches that go left to the front, and returns their number. */
function partition(samples: Samples, patches: usize, count: i32, choice: Choice): i32 {
  let left = 0;
  for (let index = 0; index < count; index++) {
    const means = samples.meansOf(choice.channel, load<i32>(patches + index * 4));
    const difference = <i32>load<u8>(means + choice.first) - <i32>load<u8>(means + choice.second);
    if (difference < choice.threshold) swap(patches + index * 4, patches + 4 * left++);
  }
  return left;
}

/** Returns whether any leaf below votes. */
function grow(grower: Grower, patches: usize, count: i32, depthLeft: i32): bool {
  const samples = grower.samples;
  const isPure = countClasses(grower, patches, count) == count;
  if (isPure || depthLeft == 0 || count < 2 * grower.minLeaf) return writeLeaf(grower, patches, count);
  const scored = min(count, MAX_SCORED);
  if (scored < count) shuffleFront(patches, count, scored, samples.random);
  if (!findSplit(samples, patches, scored, grower.tests, grower.thresholds, grower.minLeaf, grower.choice)) {
    return writeLeaf(grower, patches, count);
  }
  const output = grower.output;
  writeSplit(output, samples, grower.choice);
  const left = partition(samples, patches, count, grower.choice);
  const leftVotes = grow(grower, patches, left, depthLeft - 1);
  if (grow(grower, patches + left * 4, count - left, depthLeft - 1) || leftVotes) return true;
  // A split with two silent leaves becomes one.
  output.kinds -= 2;
  output.tests -= TEST_BYTES;
  output.thresholds -= 2;
  store<u8>(output.kinds - 1, NodeKind.Silent);
  return false;
}

/** Returns two cursors, one after the other: where the tree's four arrays start, and where they end. */
export function growPatchTree(
  samples: Samples,
  depth: i32,
  tests: i32,
  thresholds: i32,
  minLeaf: i32,
  maxVariance: f64,
): usize {
  const count = samples.count;
  const mostLeaves = count / minLeaf + 1;
  const cursors = allocate(2 * offsetof<TreeCursor>());
  const output = changetype<TreeCursor>(cursors + offsetof<TreeCursor>());
  output.kinds = allocate(2 * mostLeaves);
  output.tests = allocate(mostLeaves * TEST_BYTES);
  output.thresholds = allocate(mostLeaves * 2);
  output.votes = allocate(mostLeaves * CLASSES);
  memory.copy(cursors, changetype<usize>(output), offsetof<TreeCursor>());

  const grower = allocateStruct<Grower>();
  grower.samples = samples;
  grower.tests = tests;
  grower.thresholds = thresholds;
  grower.minLeaf = minLeaf;
  grower.maxVariance = maxVariance;
  grower.choice = allocateStruct<Choice>();
  grower.classCounts = allocate(CLASSES * 4);
  grower.output = output;
  const patches = allocate(count * 4);
  for (let patch = 0; patch < count; patch++) store<i32>(patches + patch * 4, patch);
  grow(grower, patches, count, depth);
  return cursors;
}
