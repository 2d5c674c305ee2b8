// Equation 2 of Valle et al. 2016, for four splits at once.

/** Yaw is whole degrees + 128 here, so that the moments of up to 4,095 patches add up in one u64. */
const LABEL_OFFSET = 128;
const COUNT_BITS = 12;
/** That of an angle within one 15° class. Without it, a side whose labels are all equal would gain without bound. */
const VARIANCE_FLOOR: f32 = 18.75;

/** From the low bits up: a count of 1, the label, and from bit 32 its square. */
export function momentsOf(yaw: f32): u64 {
  const label = <u64>(<i32>nearest(yaw) + LABEL_OFFSET);
  return 1 | (label << COUNT_BITS) | ((label * label) << 32);
}

/** Within 0.001: the exponent, plus a cubic in the mantissa. */
@inline
function log2(values: v128): v128 {
  const unit = f32x4.splat(1.0 / 8388608);
  const linear = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(values, f32x4.splat(1))), unit);
  const mantissa = f32x4.sub(linear, f32x4.floor(linear));
  const bow = f32x4.sub(mantissa, f32x4.mul(mantissa, mantissa));
  return f32x4.add(linear, f32x4.mul(bow, f32x4.sub(f32x4.splat(0.42287), f32x4.mul(mantissa, f32x4.splat(0.15639)))));
}

/** `low` holds the low halves of four summed moments. */
@inline
export function countsOf(low: v128): v128 {
  return v128.and(low, i32x4.splat((1 << COUNT_BITS) - 1));
}

/** Count × log variance: the Gaussian entropy of a set times its size, less constants that no split changes. */
@inline
export function weightedEntropy(low: v128, high: v128): v128 {
  const count = f32x4.convert_i32x4_s(countsOf(low));
  const share = f32x4.div(f32x4.splat(1), count);
  const mean = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(low, COUNT_BITS)), share);
  const variance = f32x4.sub(f32x4.mul(f32x4.convert_i32x4_s(high), share), f32x4.mul(mean, mean));
  return f32x4.mul(count, log2(f32x4.add(variance, f32x4.splat(VARIANCE_FLOOR))));
}
