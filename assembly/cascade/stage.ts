import { allocateStruct } from '../arena';
import { Forest, predict } from '../forest/forest';
import { Plane } from '../image/plane';
import { Head } from './head';
import { averageSteps, settleStep, Step, stepDegrees, takeStep } from './step';
import { LAST_STEP, lookAt, mirrorWindow, storeExtra, Window } from './window';

/** Each forest is trained this many degrees into its neighbours' ranges, and the first as far past frontal. */
export const OVERLAP: f64 = 7;

/** After a longer step, in degrees, the head is probably still too far off for the next stage. */
const SHORT_STEP: f64 = 6;

/** One look at the head, and a forest for each range of its turn. */
@unmanaged
export class Stage {
  /** The window's width in head sizes. */
  span: f64;
  /** It looks up to this many times, until its step is short. */
  passes: i32;
  ranges: i32;
  /** f32 [ranges - 1]: the turns between the ranges, rising. */
  edges: usize;
  /** Forest [ranges]. */
  forests: usize;

  forestFor(turn: f64): Forest {
    let range = 0;
    while (range < this.ranges - 1 && turn > load<f32>(this.edges + range * 4)) range++;
    return load<Forest>(this.forests + range * 4);
  }
}

export function createStage(span: f64, passes: i32, ranges: i32, edges: usize, forests: usize): Stage {
  const stage = allocateStruct<Stage>();
  stage.span = span;
  stage.passes = passes;
  stage.ranges = ranges;
  stage.edges = edges;
  stage.forests = forests;
  return stage;
}

const stepBytes = memory.data(64, 16);

function predictStep(stage: Stage, window: Window, step: Step): void {
  const forest = stage.forestFor(window.turn);
  predict(forest, window.features, changetype<usize>(step));
  settleStep(step, forest.outputs, window.side);
}

/** Moves the head by what the stage makes of a window that has just looked at it. Returns the degrees turned. */
function stepFrom(stage: Stage, window: Window, head: Head): f64 {
  const step = changetype<Step>(stepBytes);
  predictStep(stage, window, step);
  // Near frontal either side will do. Averaging both gives a mirrored photo exactly the mirrored answer.
  if (window.turn < OVERLAP / 2) {
    const other = changetype<Step>(stepBytes + 32);
    mirrorWindow(window);
    predictStep(stage, window, other);
    averageSteps(step, other);
    mirrorWindow(window);
  }
  const degrees = stepDegrees(step);
  storeExtra(window, LAST_STEP, degrees * 8);
  takeStep(head, window, step);
  return degrees;
}

/** A lost head stays where fixed-point coordinates can reach. */
function keepNear(head: Head, plane: Plane): void {
  const reach = <f64>max(plane.width, plane.height);
  head.centreX = min(max(head.centreX, -reach), reach);
  head.centreY = min(max(head.centreY, -reach), reach);
  head.size = min(max(head.size, 0.5), 2 * reach);
}

/** Steps from a window that has just looked at the head, and looks again while the steps are long. */
export function finishStage(stage: Stage, window: Window, plane: Plane, head: Head): void {
  for (let pass = 1; ; pass++) {
    const degrees = stepFrom(stage, window, head);
    keepNear(head, plane);
    if (pass >= stage.passes || degrees <= SHORT_STEP) return;
    lookAt(window, plane, head, stage.span);
  }
}

/** Runs `count` stages from a list of them. The window keeps the last one's features. */
export function runStages(stages: usize, count: i32, window: Window, plane: Plane, head: Head): void {
  for (let index = 0; index < count; index++) {
    const stage = load<Stage>(stages + index * 4);
    lookAt(window, plane, head, stage.span);
    finishStage(stage, window, plane, head);
  }
}
