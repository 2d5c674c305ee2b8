import { allocate, allocateStruct } from '../arena';
import { Forest, predictOne } from '../forest/forest';
import { Plane } from '../image/plane';
import { DEGREES } from '../rotation/rotation';
import { Head } from './head';
import { runStages } from './stage';
import { Window } from './window';

/** A way to run a model: a list of its stages, the forests that judge the result, and how often to start again. */
@unmanaged
export class Cascade {
  stages: usize;
  count: i32;
  /** The judges read the window of this many stages. Stages that a user added come after. */
  judgedAfter: i32;
  /** Each gives log-odds: that the window holds a face, and that the estimate is near the truth. */
  faceJudge: Forest;
  errorJudge: Forest;
  /** From 1 to 3: the judged stage's answer is the mean of this many looks. */
  looks: i32;
  /** An odd number up to 9. Starts after the first are made only while the confidence is below `enough`. */
  starts: i32;
  enough: f64;
}

export function createCascade(
  stages: usize,
  count: i32,
  judgedAfter: i32,
  faceJudge: Forest,
  errorJudge: Forest,
  looks: i32,
  starts: i32,
  enough: f64,
): Cascade {
  const cascade = allocateStruct<Cascade>();
  cascade.stages = stages;
  cascade.count = count;
  cascade.judgedAfter = judgedAfter;
  cascade.faceJudge = faceJudge;
  cascade.errorJudge = errorJudge;
  cascade.looks = looks;
  cascade.starts = starts;
  cascade.enough = enough;
  return cascade;
}

export function probability(logOdds: f64): f64 {
  return 1 / (1 + Math.exp(-logOdds));
}

/** About a third of a cell, in head sizes: enough for the trees to err in other ways. */
const NUDGE: f64 = 0.016;

/** Runs one stage from the head's own place, last, and before that from either side of it. */
function averageLooks(stage: usize, looks: i32, window: Window, plane: Plane, head: Head): void {
  const others = head.clone();
  for (let look = 1; look < looks; look++) {
    const other = head.clone();
    const nudge = look == 1 ? NUDGE : -NUDGE;
    other.centreX += copysign(head.size, head.at(0, 2)) * nudge;
    other.centreY += head.size * nudge;
    other.size *= 1 + nudge;
    runStages(stage, 1, window, plane, other);
    others.blend(other, 1.0 / look);
  }
  runStages(stage, 1, window, plane, head);
  head.blend(others, 1 - 1.0 / looks);
}

/** Runs the stages, and returns the confidence. */
function refineHead(cascade: Cascade, window: Window, plane: Plane, head: Head): f64 {
  const judgedAfter = cascade.judgedAfter;
  runStages(cascade.stages, judgedAfter - 1, window, plane, head);
  averageLooks(cascade.stages + (judgedAfter - 1) * 4, cascade.looks, window, plane, head);
  const isFace = probability(predictOne(cascade.faceJudge, window.features));
  const isNear = probability(predictOne(cascade.errorJudge, window.features));
  runStages(cascade.stages + judgedAfter * 4, cascade.count - judgedAfter, window, plane, head);
  return isFace * isNear;
}

/** Runs the stages from `first` on, with no judges, on a head whose pose is roughly known. */
export function followHead(cascade: Cascade, first: i32, window: Window, plane: Plane, head: Head): void {
  runStages(cascade.stages + first * 4, cascade.count - first, window, plane, head);
}

/** Roll in degrees, scale and downward shift of each pair of further starts. A pair rolls both ways. */
const RESTARTS = memory.data<f64>([10, 0.88, 0.04, 30, 1.08, -0.05, 8, 1.2, -0.04, 60, 1, 0]);
/** Starts that end further than this from the surest one have found something else. */
const AGREEMENT_DEGREES: f64 = 14;

function varyStart(head: Head, start: i32): void {
  const restart = RESTARTS + ((start - 1) >> 1) * 24;
  head.turn(0, 0, (start & 1 ? load<f64>(restart) : -load<f64>(restart)) / DEGREES);
  head.centreY += head.size * load<f64>(restart, 16);
  head.size *= load<f64>(restart, 8);
}


@unmanaged
class Attempt extends Head {
  confidence: f64;
}


@inline
function attemptAt(attempts: usize, start: i32): Attempt {
  return changetype<Attempt>(attempts + start * offsetof<Attempt>());
}

/** Takes `head` from a box's place to the answer, and returns the confidence. */
export function estimateHead(cascade: Cascade, window: Window, plane: Plane, head: Head): f64 {
  const attempts = allocate(cascade.starts * offsetof<Attempt>());
  let surest = attemptAt(attempts, 0);
  let made = 0;
  // Pairs are always finished, so that a mirrored photo makes the same attempts.
  for (; made < cascade.starts && ((made & 1) == 0 || surest.confidence < cascade.enough); made++) {
    const attempt = attemptAt(attempts, made);
    attempt.copyFrom(head);
    if (made > 0) varyStart(attempt, made);
    attempt.confidence = refineHead(cascade, window, plane, attempt);
    if (attempt.confidence > surest.confidence) surest = attempt;
  }
  return averageAttempts(attempts, made, surest, head);
}

/** Sets `head` to the mean, weighted by confidence, of the attempts that agree with the surest. */
function averageAttempts(attempts: usize, count: i32, surest: Attempt, head: Head): f64 {
  let x: f64 = 0;
  let y: f64 = 0;
  let z: f64 = 0;
  let w: f64 = 0;
  let confidences: f64 = 0;
  for (let start = 0; start < count; start++) {
    const attempt = attemptAt(attempts, start);
    if (attempt.degreesTo(surest) > AGREEMENT_DEGREES) continue;
    const weight = copysign(attempt.confidence + 1e-9, attempt.dot(surest));
    x += weight * attempt.x;
    y += weight * attempt.y;
    z += weight * attempt.z;
    w += weight * attempt.w;
    confidences += attempt.confidence;
  }
  head.copyFrom(surest);
  head.set(x, y, z, w);
  // Attempts that disagree count as zeros.
  return confidences / count;
}
