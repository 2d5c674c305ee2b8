// The steps of bilinear interpolation, on eight pixels.

/** Three vectors of i16, for kernels to load before their loops: a mask of low bytes, a whole weight and half of one. */
// prettier-ignore
export const BLENDING = memory.data<i16>([
  255, 255, 255, 255, 255, 255, 255, 255,
  128, 128, 128, 128, 128, 128, 128, 128,
  64, 64, 64, 64, 64, 64, 64, 64,
]);

/** Interpolates within each pair of bytes. The weights add up to 128, and so does the result's scale. */
@inline
export function blendPairs(pairs: v128, toLeft: v128, toRight: v128, lowBytes: v128): v128 {
  return i16x8.add(i16x8.mul(v128.and(pairs, lowBytes), toLeft), i16x8.mul(i16x8.shr_u(pairs, 8), toRight));
}

/** `toLower` is in 32768ths. */
@inline
export function blendRows(upper: v128, lower: v128, toLower: v128): v128 {
  return i16x8.add(upper, i16x8.q15mulr_sat_s(i16x8.sub(lower, upper), toLower));
}
