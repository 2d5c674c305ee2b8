import { allocateStruct } from '../arena';
import { DEGREES, Rotation } from '../rotation/rotation';
import { Head } from './head';
import { Window } from './window';

// A step's units make its numbers about equally large and equally important.
const TURN_DEGREES: f64 = 4;
const TURN_UNIT: f64 = TURN_DEGREES / DEGREES;
const SHIFT_UNIT: f64 = 0.04;
const GROWTH_UNIT: f64 = 0.06;
/** No trained stage steps this far, in those units; the bound keeps any model's results finite. */
const MAX_STEP: f32 = 60;
const MAX_GROWTH: f64 = 0.7;

/** What a forest predicts, in the window's frame. Laid out as a forest's result, and as a training target. */
@unmanaged
export class Step {
  aboutRight: f32;
  aboutUp: f32;
  aboutView: f32;
  right: f32;
  down: f32;
  growth: f32;
  unused: f32;
  weight: f32;
}

/** Clears what a forest with fewer outputs left undefined, and undoes the window's mirroring. */
export function settleStep(step: Step, outputs: i32, side: f64): void {
  for (let output = 0; output < 6; output++) {
    const at = changetype<usize>(step) + output * 4;
    const sign = <f32>(output >= 1 && output <= 3 ? side : 1);
    store<f32>(at, output < outputs ? min(max(load<f32>(at), -MAX_STEP), MAX_STEP) * sign : 0);
  }
}

export function averageSteps(step: Step, other: Step): void {
  for (let at = 0; at < 32; at += 16) {
    const sum = f32x4.add(v128.load(changetype<usize>(step) + at), v128.load(changetype<usize>(other) + at));
    v128.store(changetype<usize>(step) + at, f32x4.mul(sum, f32x4.splat(0.5)));
  }
}

export function stepDegrees(step: Step): f64 {
  const squares = step.aboutRight * step.aboutRight + step.aboutUp * step.aboutUp + step.aboutView * step.aboutView;
  return sqrt<f64>(squares) * TURN_DEGREES;
}

/** Takes a settled step. */
export function takeStep(head: Head, window: Window, step: Step): void {
  const upX = window.upX;
  const upY = window.upY;
  head.turn(
    (step.aboutRight * upY + step.aboutUp * upX) * TURN_UNIT,
    (step.aboutUp * upY - step.aboutRight * upX) * TURN_UNIT,
    step.aboutView * TURN_UNIT,
  );
  head.centreX += (step.right * upY - step.down * upX) * SHIFT_UNIT * head.size;
  head.centreY += (step.right * upX + step.down * upY) * SHIFT_UNIT * head.size;
  const growth = min(max(step.growth * GROWTH_UNIT, -MAX_GROWTH), MAX_GROWTH);
  head.size *= (2 + growth) / (2 - growth);
}

/** The step that a forest should predict on this window, to take `head` to `truth`. */
export function idealStep(head: Head, window: Window, truth: Head, step: Step): void {
  const upX = window.upX;
  const upY = window.upY;
  const turn = allocateStruct<Rotation>();
  turn.setBetween(head, truth);
  const perTurn = 2 / (max(turn.w, 0.5) * TURN_UNIT);
  step.aboutRight = <f32>((turn.x * upY - turn.y * upX) * perTurn);
  step.aboutUp = <f32>((turn.x * upX + turn.y * upY) * perTurn);
  step.aboutView = <f32>(turn.z * perTurn);
  const shiftX = (truth.centreX - head.centreX) / (SHIFT_UNIT * head.size);
  const shiftY = (truth.centreY - head.centreY) / (SHIFT_UNIT * head.size);
  step.right = <f32>(shiftX * upY + shiftY * upX);
  step.down = <f32>(shiftY * upY - shiftX * upX);
  step.growth = <f32>((2 * (truth.size - head.size)) / (truth.size + head.size) / GROWTH_UNIT);
  settleStep(step, 6, window.side);
  step.unused = 0;
  step.weight = 1;
}
