import { allocate, arenaMark, arenaRewind } from '../arena';
import { Plane } from './plane';
import { blendPairs } from './warp';

/** For eight target pixels: the bytes to pick from a vector, their weights, and where the vector starts. */
const TAP_BYTES: i32 = 48;

/** The source coordinate of a target pixel, in 128ths, clamped to the plane. */
@inline
function sourceOf(index: i32, origin: f64, step: f64, size: i32): i32 {
  return min(max(<i32>nearest((origin + (index + 0.5) * step - 0.5) * 128), 0), (size - 1) << 7);
}

function planTaps(count: i32, origin: f64, step: f64, size: i32): usize {
  const taps = allocate((count >> 3) * TAP_BYTES);
  for (let x = 0, tap = taps; x < count; x += 8, tap += TAP_BYTES) {
    const first = sourceOf(x, origin, step, size) >> 7;
    store<i32>(tap, first, 32);
    for (let lane = 0; lane < 8; lane++) {
      const at = sourceOf(x + lane, origin, step, size);
      store<u16>(tap + lane * 2, <u16>(((at >> 7) - first) * 0x101 + 0x100));
      store<u16>(tap + lane * 2, <u16>(at & 127), 16);
    }
  }
  return taps;
}


@inline
function blendEight(upper: v128, lower: v128, weight: v128): v128 {
  return i16x8.add(upper, i16x8.q15mulr_sat_s(i16x8.sub(lower, upper), weight));
}


@inline
function pickEight(line: usize, tap: usize, half: v128): v128 {
  const pairs = i8x16.swizzle(v128.load(line + load<i32>(tap, 32)), v128.load(tap));
  return i16x8.shr_u(i16x8.add(blendPairs(pairs, v128.load(tap, 16)), half), 7);
}

/**
 * Bilinear scaling with no rotation, which needs no gathers and so costs a fraction of `warp`.
 * The target's corner lies at (`left`, `top`) in the source, whose border repeats. `step` is at most 2.
 */
export function resize(source: Plane, left: f64, top: f64, step: f64, target: Plane): void {
  const mark = arenaMark();
  const taps = planTaps(target.stride, left, step, source.width);
  const line = allocate(source.stride);
  const half = i16x8.splat(64);
  for (let y = 0; y < target.height; y++) {
    const at = sourceOf(y, top, step, source.height);
    const weight = i16x8.splat(<i16>((at & 127) << 8));
    const upper = source.row(at >> 7);
    const lower = upper + source.stride;
    for (let x = 0, end = source.width; x < end; x += 16) {
      const first = blendEight(v128.load8x8_u(upper + x), v128.load8x8_u(lower + x), weight);
      const second = blendEight(v128.load8x8_u(upper + x, 8), v128.load8x8_u(lower + x, 8), weight);
      v128.store(line + x, i8x16.narrow_i16x8_u(first, second));
    }
    for (let pixel = target.row(y), end = pixel + target.stride, tap = taps; pixel < end; pixel += 16) {
      v128.store(pixel, i8x16.narrow_i16x8_u(pickEight(line, tap, half), pickEight(line, tap + TAP_BYTES, half)));
      tap += 2 * TAP_BYTES;
    }
  }
  arenaRewind(mark);
}
