import { allocate, arenaMark, arenaRewind } from '../arena';
import { BLENDING, blendPairs } from './blend';
import { Plane } from './plane';

/** For eight target pixels: the bytes to pick from a vector, their left and right weights, and the vector's address. */
const TAP_BYTES: i32 = 64;

/** The source coordinate of a target pixel, in 128ths, clamped to the plane. */
@inline
function sourceOf(index: i32, origin: f64, step: f64, size: i32): i32 {
  return min(max(<i32>nearest((origin + (index + 0.5) * step - 0.5) * 128), 0), (size - 1) << 7);
}

function planTaps(count: i32, origin: f64, step: f64, size: i32, line: usize): usize {
  const taps = allocate((count >> 3) * TAP_BYTES);
  for (let x = 0, tap = taps; x < count; x += 8, tap += TAP_BYTES) {
    const first = sourceOf(x, origin, step, size) >> 7;
    store<usize>(tap, line + first, 48);
    for (let lane = 0; lane < 8; lane++) {
      const at = sourceOf(x + lane, origin, step, size);
      store<u16>(tap + lane * 2, <u16>(((at >> 7) - first) * 0x101 + 0x100));
      store<u16>(tap + lane * 2, <u16>(128 - (at & 127)), 16);
      store<u16>(tap + lane * 2, <u16>(at & 127), 32);
    }
  }
  return taps;
}

/** Blends two rows in eighths, which three averages of whole vectors of bytes do. Each bit picks a row to move to. */
function blendLine(upper: usize, stride: i32, eighths: i32, line: usize): void {
  const first = eighths & 1 ? stride : 0;
  const second = eighths & 2 ? stride : 0;
  const third = eighths & 4 ? stride : 0;
  for (const end = line + stride; line < end; line += 16, upper += 16) {
    const some = i8x16.avgr_u(i8x16.avgr_u(v128.load(upper), v128.load(upper + first)), v128.load(upper + second));
    v128.store(line, i8x16.avgr_u(some, v128.load(upper + third)));
  }
}

/** Not rounded, which makes up for the averages' rounding up. */
@inline
function pickEight(tap: usize, lowBytes: v128): v128 {
  const pairs = i8x16.swizzle(v128.load(load<usize>(tap, 48)), v128.load(tap));
  return i16x8.shr_u(blendPairs(pairs, v128.load(tap, 16), v128.load(tap, 32), lowBytes), 7);
}

/**
 * Bilinear scaling with no rotation, which needs no gathers and so costs a fraction of `warp`. Rows are placed to an
 * eighth of a pixel. The target's corner lies at (`left`, `top`) in the source, whose border repeats. `step` is at most 2.
 */
export function resize(source: Plane, left: f64, top: f64, step: f64, target: Plane): void {
  const mark = arenaMark();
  const line = allocate(source.stride);
  const taps = planTaps(target.stride, left, step, source.width, line);
  const lowBytes = v128.load(BLENDING);
  for (let y = 0; y < target.height; y++) {
    const eighths = (sourceOf(y, top, step, source.height) + 8) >> 4;
    blendLine(source.row(eighths >> 3), source.stride, eighths, line);
    for (let pixel = target.row(y), end = pixel + target.stride, tap = taps; pixel < end; pixel += 16) {
      v128.store(pixel, i8x16.narrow_i16x8_u(pickEight(tap, lowBytes), pickEight(tap + TAP_BYTES, lowBytes)));
      tap += 2 * TAP_BYTES;
    }
  }
  arenaRewind(mark);
}
