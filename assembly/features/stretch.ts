import { Plane } from '../image/plane';

/** The smallest of eight u16. */
function lowestLane(values: v128): i32 {
  values = i16x8.min_u(values, v128.shuffle<i32>(values, values, 2, 3, 0, 1));
  values = i16x8.min_u(values, i64x2.shr_u(values, 32));
  return i16x8.extract_lane_u(i16x8.min_u(values, i32x4.shr_u(values, 16)), 0);
}

/**
 * Maps `height` rows of 15-bit values onto bytes, the lowest to 0 and the highest to 255; equal values all give 0.
 * source: u16, at least eight a row, so twice as wide as the image.
 */
export function stretchToBytes(source: Plane, sourceRow: i32, height: i32, target: Plane, targetRow: i32): void {
  const rowBytes = source.width;
  let lows = i16x8.splat(-1);
  let highs = i16x8.splat(0);
  for (let y = 0; y < height; y++) {
    // The last vector overlaps the one before it, to stay clear of the row's padding.
    const last = source.row(sourceRow + y) + rowBytes - 16;
    let rowLows = v128.load(last);
    let rowHighs = rowLows;
    for (let at = source.row(sourceRow + y); at < last; at += 16) {
      const values = v128.load(at);
      rowLows = i16x8.min_u(rowLows, values);
      rowHighs = i16x8.max_u(rowHighs, values);
    }
    lows = i16x8.min_u(lows, rowLows);
    highs = i16x8.max_u(highs, rowHighs);
  }
  const lowest = lowestLane(lows);
  const range = max(0xffff - lowestLane(v128.not(highs)) - lowest, 1);
  const shift = clz(range) - 17;
  const low = i16x8.splat(<i16>lowest);
  const widen = i16x8.shl(i16x8.splat(1), shift);
  const doubledFactor = (255 << 16) / (range << shift);
  const factor = i16x8.splat(<i16>((doubledFactor + 1) >> 1));
  for (let y = 0; y < height; y++) {
    let bytes = target.row(targetRow + y);
    for (let at = source.row(sourceRow + y), end = at + rowBytes; at < end; at += 32, bytes += 16) {
      const left = i16x8.q15mulr_sat_s(i16x8.mul(i16x8.sub(v128.load(at), low), widen), factor);
      const right = i16x8.q15mulr_sat_s(i16x8.mul(i16x8.sub(v128.load(at, 16), low), widen), factor);
      v128.store(bytes, i8x16.narrow_i16x8_u(left, right));
    }
  }
}
