import { BLENDING, blendPairs, blendRows } from './blend';
import { Plane } from './plane';

/** Coordinates are 16.16 fixed point, and interpolation weights have 7 bits. */
const FIXED_ONE: f64 = 65536;
const WEIGHT_SHIFT = 9;
/** The pixels that a view may reach from its centre. */
const REACH: i32 = 16_383;

/**
 * Pixels are first planned and then sampled, a run at a time, so that neither loop runs out of registers. For each
 * eight pixels the plan has the u32 addresses of their upper left neighbours, then i16 weights across and down.
 */
const RUN: i32 = 64;
const PLAN_BYTES: i32 = 64;
const ACROSS: usize = 32;
const DOWN: usize = 48;
const plan = memory.data(RUN * 8, 16);

/**
 * One axis of a warp's source. Coordinates count from a pixel near the view, so that 16 bits serve a plane of any size.
 * Its vectors are kept in memory: engines would build them again in each turn of a loop, but leave a load outside.
 */
@unmanaged
class Axis {
  /** The steps to each of a run's first four pixels, and over four pixels. */
  ramp: v128;
  overFour: v128;
  /** The same for eight pixels, in the 16 bits of the fraction alone. */
  fractions: v128;
  overEight: v128;
  lowest: v128;
  highest: v128;

  prepare(origin: i32, size: i32, step: i32): void {
    this.ramp = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(step));
    this.overFour = i32x4.splat(step * 4);
    this.fractions = fractionsOf(this.ramp, i32x4.add(this.ramp, this.overFour));
    this.overEight = i16x8.splat(<i16>(step * 8));
    this.lowest = i32x4.splat(-min(origin, REACH) << 16);
    this.highest = i32x4.splat(min(size - 1 - origin, REACH) << 16);
  }


  @inline
  clamp(coordinates: v128): v128 {
    return i32x4.min_s(i32x4.max_s(coordinates, this.lowest), this.highest);
  }


  @inline
  holds(coordinate: i32): bool {
    return coordinate >= i32x4.extract_lane(this.lowest, 0) && coordinate <= i32x4.extract_lane(this.highest, 0);
  }
}

const axisX = changetype<Axis>(memory.data(offsetof<Axis>(), 16));
const axisY = changetype<Axis>(memory.data(offsetof<Axis>(), 16));
/** The origin's address and the stride, in every lane. */
const addressing = memory.data(32, 16);


@inline
function fractionsOf(first: v128, second: v128): v128 {
  return i16x8.narrow_i32x4_u(i32x4.shr_u(i32x4.shl(first, 16), 16), i32x4.shr_u(i32x4.shl(second, 16), 16));
}


@inline
function planAddresses(at: usize, base: v128, strides: v128, x: v128, y: v128): void {
  v128.store(at, i32x4.add(i32x4.add(base, i32x4.shr_s(x, 16)), i32x4.mul(i32x4.shr_s(y, 16), strides)));
}

/** Only a run that leaves the source needs `clamps`. */
@inline
function planRun(x: i32, y: i32, end: usize, clamps: bool): void {
  const base = v128.load(addressing);
  const strides = v128.load(addressing, 16);
  const fourX = axisX.overFour;
  const fourY = axisY.overFour;
  let xs = i32x4.add(i32x4.splat(x), axisX.ramp);
  let ys = i32x4.add(i32x4.splat(y), axisY.ramp);
  let across = i16x8.add(i16x8.splat(<i16>x), axisX.fractions);
  let down = i16x8.add(i16x8.splat(<i16>y), axisY.fractions);
  for (let at = plan; at < end; at += PLAN_BYTES) {
    let x0 = xs;
    let y0 = ys;
    let x1 = i32x4.add(x0, fourX);
    let y1 = i32x4.add(y0, fourY);
    xs = i32x4.add(x1, fourX);
    ys = i32x4.add(y1, fourY);
    if (clamps) {
      across = fractionsOf((x0 = axisX.clamp(x0)), (x1 = axisX.clamp(x1)));
      down = fractionsOf((y0 = axisY.clamp(y0)), (y1 = axisY.clamp(y1)));
    }
    planAddresses(at, base, strides, x0, y0);
    planAddresses(at + 16, base, strides, x1, y1);
    v128.store(at, i16x8.shr_u(across, WEIGHT_SHIFT), ACROSS);
    v128.store(at, i16x8.shl(i16x8.shr_u(down, WEIGHT_SHIFT), 8), DOWN);
    across = i16x8.add(across, axisX.overEight);
    down = i16x8.add(down, axisY.overEight);
  }
}

/** Reads two neighbouring bytes `offset` past each of eight planned addresses. */
@inline
function gatherPairs(at: usize, offset: usize): v128 {
  let pairs = v128.load32_zero(load<usize>(at) + offset);
  pairs = v128.load16_lane(load<usize>(at, 4) + offset, pairs, 1);
  pairs = v128.load16_lane(load<usize>(at, 8) + offset, pairs, 2);
  pairs = v128.load16_lane(load<usize>(at, 12) + offset, pairs, 3);
  pairs = v128.load16_lane(load<usize>(at, 16) + offset, pairs, 4);
  pairs = v128.load16_lane(load<usize>(at, 20) + offset, pairs, 5);
  pairs = v128.load16_lane(load<usize>(at, 24) + offset, pairs, 6);
  return v128.load16_lane(load<usize>(at, 28) + offset, pairs, 7);
}

/** The last row reads one row further, with weight zero. */
function sampleRun(end: usize, stride: i32, target: usize): void {
  const lowBytes = v128.load(BLENDING);
  const whole = v128.load(BLENDING, 16);
  const half = v128.load(BLENDING, 32);
  for (let at = plan; at < end; at += PLAN_BYTES, target += 8) {
    const toRight = v128.load(at, ACROSS);
    const toLeft = i16x8.sub(whole, toRight);
    const upper = blendPairs(gatherPairs(at, 0), toLeft, toRight, lowBytes);
    const lower = blendPairs(gatherPairs(at, stride), toLeft, toRight, lowBytes);
    const grey = i16x8.shr_u(i16x8.add(blendRows(upper, lower, v128.load(at, DOWN)), half), 7);
    v128.store64_lane(target, i8x16.narrow_i16x8_u(grey, grey), 0);
  }
}

/** Rounds to a multiple of 4, so that half steps stay even. */
@inline
function fixedStep(value: f64): i32 {
  return (<i32>nearest(value * (FIXED_ONE / 4))) << 2;
}

/** The pixel of `size` that is nearest before `offset` from the middle. */
@inline
function originFor(offset: f64, size: i32): i32 {
  return min(max(<i32>(offset + <f64>size / 2), 0), size - 1);
}

/**
 * The coordinate of the view's centre, plus half a weight, so that cutting bits off rounds. An odd coordinate never
 * lies half-way between two weights, so a mirrored warp rounds to the mirrored result.
 */
@inline
function fixedCentre(offset: f64, size: i32, origin: i32): i32 {
  const odd = ((<i64>(abs(offset) * (FIXED_ONE / 2))) << 1) | 1;
  return ((size - 1 - 2 * origin) << 15) + <i32>(<i64>copysign(<f64>odd, offset)) + (1 << (WEIGHT_SHIFT - 1));
}

/**
 * Fills `target` with an affine, bilinear view of `source`; beyond its edges the border repeats.
 * The target's centre looks at (`offsetX`, `offsetY`) from the source's centre. One target pixel to the right moves by
 * (`rightX`, `rightY`) source pixels, and one down by (`downX`, `downY`). Steps above 2 alias: reduce the source first.
 */
export function warp(
  source: Plane,
  offsetX: f64,
  offsetY: f64,
  rightX: f64,
  rightY: f64,
  downX: f64,
  downY: f64,
  target: Plane,
): void {
  const columnX = fixedStep(rightX);
  const columnY = fixedStep(rightY);
  const rowX = fixedStep(downX);
  const rowY = fixedStep(downY);
  const originX = originFor(offsetX, source.width);
  const originY = originFor(offsetY, source.height);
  axisX.prepare(originX, source.width, columnX);
  axisY.prepare(originY, source.height, columnY);
  v128.store(addressing, i32x4.splat(<i32>source.row(originY) + originX));
  v128.store(addressing, i32x4.splat(source.stride), 16);
  const width = target.width;
  const height = target.height;
  // Longer steps could wrap around, and so end inside the source after leaving it.
  const isTame = max(abs(rightX), abs(rightY)) < 256;
  let startX = fixedCentre(offsetX, source.width, originX) - (columnX >> 1) * (width - 1) - (rowX >> 1) * (height - 1);
  let startY = fixedCentre(offsetY, source.height, originY) - (columnY >> 1) * (width - 1) - (rowY >> 1) * (height - 1);
  for (let row = 0; row < height; row++, startX += rowX, startY += rowY) {
    for (let column = 0; column < width; column += RUN) {
      const count = min((width - column + 7) & ~7, RUN);
      const end = plan + count * 8;
      const x = startX + column * columnX;
      const y = startY + column * columnY;
      const isInside =
        axisX.holds(x) &&
        axisX.holds(x + (count - 1) * columnX) &&
        axisY.holds(y) &&
        axisY.holds(y + (count - 1) * columnY);
      planRun(x, y, end, !(isTame && isInside));
      sampleRun(end, source.stride, target.row(row) + column);
    }
  }
}
