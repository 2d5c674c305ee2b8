import { Plane } from './plane';

/** Coordinates are 16.16 fixed point, and interpolation weights have 7 bits. */
const FIXED_ONE: f64 = 65536;
const WEIGHT_SHIFT = 9;

/** Reads two neighbouring bytes at each of eight addresses. */
@inline
function gatherPairs(base: usize, first: v128, second: v128): v128 {
  let pairs = v128.load32_zero(base + i32x4.extract_lane(first, 0));
  pairs = v128.load16_lane(base + i32x4.extract_lane(first, 1), pairs, 1);
  pairs = v128.load16_lane(base + i32x4.extract_lane(first, 2), pairs, 2);
  pairs = v128.load16_lane(base + i32x4.extract_lane(first, 3), pairs, 3);
  pairs = v128.load16_lane(base + i32x4.extract_lane(second, 0), pairs, 4);
  pairs = v128.load16_lane(base + i32x4.extract_lane(second, 1), pairs, 5);
  pairs = v128.load16_lane(base + i32x4.extract_lane(second, 2), pairs, 6);
  return v128.load16_lane(base + i32x4.extract_lane(second, 3), pairs, 7);
}

/** Interpolates within each pair of bytes. The result is scaled by 128. */
@inline
export function blendPairs(pairs: v128, weight: v128): v128 {
  const left = v128.and(pairs, i16x8.splat(0xff));
  return i16x8.add(i16x8.shl(left, 7), i16x8.mul(i16x8.sub(i16x8.shr_u(pairs, 8), left), weight));
}


@inline
function roundAndClamp(coordinates: v128, last: i32): v128 {
  const rounded = i32x4.shr_s(i32x4.add(coordinates, i32x4.splat(1 << (WEIGHT_SHIFT - 1))), WEIGHT_SHIFT);
  return i32x4.min_s(i32x4.max_s(rounded, i32x4.splat(0)), i32x4.splat(last << 7));
}


@inline
function addresses(x: v128, y: v128, stride: i32): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(y, 7), i32x4.splat(stride)), i32x4.shr_u(x, 7));
}


@inline
function weights(first: v128, second: v128): v128 {
  const fraction = i32x4.splat(127);
  return i16x8.narrow_i32x4_u(v128.and(first, fraction), v128.and(second, fraction));
}

/**
 * Stores eight bilinear samples at `target`. Coordinates are fixed point, with pixel centres on whole numbers, and are
 * clamped to the plane. The last row reads one row further, with weight zero.
 */
@inline
function sampleEight(source: Plane, x0: v128, y0: v128, x1: v128, y1: v128, target: usize): void {
  x0 = roundAndClamp(x0, source.width - 1);
  x1 = roundAndClamp(x1, source.width - 1);
  y0 = roundAndClamp(y0, source.height - 1);
  y1 = roundAndClamp(y1, source.height - 1);
  const first = addresses(x0, y0, source.stride);
  const second = addresses(x1, y1, source.stride);
  const across = weights(x0, x1);
  const upper = blendPairs(gatherPairs(source.data, first, second), across);
  const lower = blendPairs(gatherPairs(source.data + source.stride, first, second), across);
  const blended = i16x8.add(upper, i16x8.q15mulr_sat_s(i16x8.sub(lower, upper), i16x8.shl(weights(y0, y1), 8)));
  const grey = i16x8.shr_u(i16x8.add(blended, i16x8.splat(64)), 7);
  v128.store64_lane(target, i8x16.narrow_i16x8_u(grey, grey), 0);
}

/** Rounds to a multiple of 4, so that half steps stay even. */
@inline
function fixedStep(value: f64): i32 {
  return (<i32>nearest(value * (FIXED_ONE / 4))) << 2;
}

/** An odd coordinate never lies half-way between two weights, so a mirrored warp rounds to the mirrored result. */
@inline
function fixedCentre(offset: f64, size: i32): i32 {
  const odd = ((<i32>(abs(offset) * (FIXED_ONE / 2))) << 1) | 1;
  return ((size - 1) << 15) + <i32>copysign(<f64>odd, offset);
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
  const lanes = i32x4(0, 1, 2, 3);
  const columnX = fixedStep(rightX);
  const columnY = fixedStep(rightY);
  const rowX = fixedStep(downX);
  const rowY = fixedStep(downY);
  const fourX = i32x4.splat(columnX * 4);
  const fourY = i32x4.splat(columnY * 4);
  const width = target.width;
  const height = target.height;
  let startX = fixedCentre(offsetX, source.width) - (columnX >> 1) * (width - 1) - (rowX >> 1) * (height - 1);
  let startY = fixedCentre(offsetY, source.height) - (columnY >> 1) * (width - 1) - (rowY >> 1) * (height - 1);
  for (let row = 0; row < height; row++, startX += rowX, startY += rowY) {
    let x = i32x4.add(i32x4.splat(startX), i32x4.mul(lanes, i32x4.splat(columnX)));
    let y = i32x4.add(i32x4.splat(startY), i32x4.mul(lanes, i32x4.splat(columnY)));
    for (let pixel = target.row(row), end = pixel + width; pixel < end; pixel += 8) {
      const nextX = i32x4.add(x, fourX);
      const nextY = i32x4.add(y, fourY);
      sampleEight(source, x, y, nextX, nextY, pixel);
      x = i32x4.add(nextX, fourX);
      y = i32x4.add(nextY, fourY);
    }
  }
}
