// Moves between the eight 16-bit lanes of a vector, each a single instruction on x86 and ARM.

@inline
export function zipLow16(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}


@inline
export function zipHigh16(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}


@inline
export function zipLow32(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 4, 1, 5);
}


@inline
export function zipHigh32(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 2, 6, 3, 7);
}


@inline
export function zipLow64(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 0, 2);
}


@inline
export function zipHigh64(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 1, 3);
}

/** The largest signed 16-bit lane, in every lane. */
@inline
export function largestLane(lanes: v128): v128 {
  lanes = i16x8.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  lanes = i16x8.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 1, 0, 3, 2));
  return i16x8.max_s(lanes, v128.shuffle<i16>(lanes, lanes, 1, 0, 3, 2, 5, 4, 7, 6));
}

/** The sum of four floats, in every lane. */
@inline
export function sumOfFloats(lanes: v128): v128 {
  lanes = f32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 1, 0, 3, 2));
}


@inline
export function lowFloats(lanes: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(lanes));
}


@inline
export function highFloats(lanes: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(lanes));
}

/** Rounds floats within ±2²² to integers. Adding 1.5 × 2²³ does it in fewer steps than a saturating conversion. */
@inline
export function roundFloats(lanes: v128): v128 {
  const shifter = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(lanes, shifter), shifter);
}

/** Eight floats, rounded to i16. */
@inline
export function roundLanes(low: v128, high: v128): v128 {
  return i16x8.narrow_i32x4_s(roundFloats(low), roundFloats(high));
}
