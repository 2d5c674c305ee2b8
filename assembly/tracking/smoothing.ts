import { allocateStruct } from '../arena';
import { Head } from '../cascade/head';
import { DEGREES, Rotation } from '../rotation/rotation';

/** The cutoff, in Hz, of a head at rest, and of the speeds that raise it. */
const REST_CUTOFF: f64 = 0.08;
const SPEED_CUTOFF: f64 = 1.5;
/** The speeds at which the cutoff has risen by 1 Hz: degrees, and head sizes, a second. */
const BRISK_TURN: f64 = 48;
const BRISK_MOVE: f64 = 0.2;

/** A smoothed head, and the smoothed speeds at which it is being left behind. */
@unmanaged
export class SmoothedHead extends Head {
  turnX: f64;
  turnY: f64;
  turnZ: f64;
  moveX: f64;
  moveY: f64;
  growth: f64;
  /** How many measurements the rotation is the mean of, in effect. */
  weight: f64;
}


@inline
function smoothingShare(cutoff: f64, seconds: f64): f64 {
  const rate = 2 * Math.PI * cutoff * seconds;
  return rate / (1 + rate);
}

/** The cutoff rises with the square of the speed, which parts noise from motion better than a straight line does. */
@inline
function shareAtSpeed(x: f64, y: f64, z: f64, brisk: f64, seconds: f64): f64 {
  return smoothingShare(REST_CUTOFF + (x * x + y * y + z * z) / (brisk * brisk), seconds);
}

/** One step of the One Euro filter (Casiez et al. 2012), on the rotation and on the place. */
export function smoothHead(smoothed: SmoothedHead, measured: Head, seconds: f64): void {
  const gap = allocateStruct<Rotation>();
  gap.setBetween(smoothed, measured);
  const share = smoothingShare(SPEED_CUTOFF, seconds);
  const perTurn = (2 * DEGREES) / seconds;
  const perMove = 1 / (smoothed.size * seconds);
  smoothed.turnX += (gap.x * perTurn - smoothed.turnX) * share;
  smoothed.turnY += (gap.y * perTurn - smoothed.turnY) * share;
  smoothed.turnZ += (gap.z * perTurn - smoothed.turnZ) * share;
  smoothed.moveX += ((measured.centreX - smoothed.centreX) * perMove - smoothed.moveX) * share;
  smoothed.moveY += ((measured.centreY - smoothed.centreY) * perMove - smoothed.moveY) * share;
  smoothed.growth += ((measured.size - smoothed.size) * perMove - smoothed.growth) * share;

  // A head that has just come to rest is averaged evenly, so that it settles at once and does not creep.
  const turned = shareAtSpeed(smoothed.turnX, smoothed.turnY, smoothed.turnZ, BRISK_TURN, seconds);
  smoothed.weight = min(smoothed.weight + 1, 1 / turned);
  smoothed.blend(measured, 1 / smoothed.weight);
  const moved = shareAtSpeed(smoothed.moveX, smoothed.moveY, smoothed.growth, BRISK_MOVE, seconds);
  smoothed.centreX += (measured.centreX - smoothed.centreX) * moved;
  smoothed.centreY += (measured.centreY - smoothed.centreY) * moved;
  smoothed.size += (measured.size - smoothed.size) * moved;
}

/** Makes `rotation` count from `neutral`, about the neutral head's own axes: neutral⁻¹ · rotation. */
export function countFrom(rotation: Rotation, neutral: Rotation): void {
  rotation.then(-neutral.x, -neutral.y, -neutral.z, neutral.w);
}
