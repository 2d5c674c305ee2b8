import { allocate, arenaMark, arenaRewind } from '../arena';
import { Plane } from './plane';

// ITU-R BT.601 luma weights, in 256ths.
const RED: i32 = 77;
const GREEN: i32 = 150;
const BLUE: i32 = 29;

/** Luma × 256 of four 4-byte pixels. `outerWeights` holds the weights of bytes 0 and 2. */
@inline
function weightedSum(pixels: v128, outerWeights: v128, greenWeights: v128, lowBytes: v128): v128 {
  return i32x4.add(
    i32x4.dot_i16x8_s(v128.and(pixels, lowBytes), outerWeights),
    i32x4.dot_i16x8_s(i16x8.shr_u(pixels, 8), greenWeights),
  );
}


@inline
function eightGreys(first: v128, second: v128, outerWeights: v128, greenWeights: v128, lowBytes: v128): v128 {
  const sums = i16x8.narrow_i32x4_u(
    weightedSum(first, outerWeights, greenWeights, lowBytes),
    weightedSum(second, outerWeights, greenWeights, lowBytes),
  );
  return i16x8.shr_u(sums, 8);
}

/** Converts `count` pixels of 1, 3 or 4 bytes. Writes up to 15 bytes past the end. */
function greyRow(source: usize, count: i32, pixelBytes: i32, blueFirst: bool, target: usize): void {
  if (pixelBytes == 1) {
    memory.copy(target, source, count);
    return;
  }
  const outer = i32x4.splat(blueFirst ? BLUE | (RED << 16) : RED | (BLUE << 16));
  const green = i32x4.splat(GREEN);
  const low = i16x8.splat(0xff);
  const end = target + count;
  if (pixelBytes == 4) {
    for (; target < end; target += 16, source += 64) {
      const left = eightGreys(v128.load(source), v128.load(source, 16), outer, green, low);
      const right = eightGreys(v128.load(source, 32), v128.load(source, 48), outer, green, low);
      v128.store(target, i8x16.narrow_i16x8_u(left, right));
    }
    return;
  }
  const spread = i8x16(0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
  for (; target < end; target += 16, source += 48) {
    const first = i8x16.swizzle(v128.load(source), spread);
    const second = i8x16.swizzle(v128.load(source, 12), spread);
    const third = i8x16.swizzle(v128.load(source, 24), spread);
    const fourth = i8x16.swizzle(v128.load(source, 36), spread);
    const left = eightGreys(first, second, outer, green, low);
    v128.store(target, i8x16.narrow_i16x8_u(left, eightGreys(third, fourth, outer, green, low)));
  }
}


@inline
function sumsOfSquares(upper: usize, lower: usize): v128 {
  return i16x8.add(i16x8.extadd_pairwise_i8x16_u(v128.load(upper)), i16x8.extadd_pairwise_i8x16_u(v128.load(lower)));
}

/** Writes `count` rounded means of 2×2 pixels, and up to 15 bytes past them. `target` may be `upper`. */
export function halveRows(upper: usize, lower: usize, count: i32, target: usize): void {
  const half = i16x8.splat(2);
  for (const end = target + count; target < end; target += 16, upper += 32, lower += 32) {
    const left = i16x8.shr_u(i16x8.add(sumsOfSquares(upper, lower), half), 2);
    const right = i16x8.shr_u(i16x8.add(sumsOfSquares(upper + 16, lower + 16), half), 2);
    v128.store(target, i8x16.narrow_i16x8_u(left, right));
  }
}

/**
 * Turns a strip of source rows into `rows` rows of a cleared plane, from `firstRow` on.
 * strip: `taps` (1, 2 or 4) source rows for each plane row, `pitch` bytes apart, of `count` pixels each.
 * The first of those pixels lies `indent` source pixels from the plane's left edge. A plane pixel is the mean of
 * `reduction` columns, a power of two no smaller than `taps`.
 */
export function reduceStrip(
  strip: usize,
  pitch: i32,
  count: i32,
  pixelBytes: i32,
  blueFirst: bool,
  indent: i32,
  reduction: i32,
  taps: i32,
  plane: Plane,
  firstRow: i32,
  rows: i32,
): void {
  const mark = arenaMark();
  const lead = indent % reduction;
  const span = (lead + count + reduction - 1) & -reduction;
  const linePitch = span + 64;
  const lines = allocate(linePitch * taps);
  for (let row = firstRow; row < firstRow + rows; row++) {
    for (let tap = 0; tap < taps; tap++, strip += pitch) {
      const line = lines + tap * linePitch;
      clearVectors(line, lead);
      greyRow(strip, count, pixelBytes, blueFirst, line + lead);
      clearVectors(line + lead + count, span - lead - count);
    }
    let length = span;
    for (let left = taps; length > span / reduction; left = max(left >> 1, 1)) {
      length >>= 1;
      const below = left > 1 ? linePitch : 0;
      for (let tap = 0; tap < left; tap += 2) {
        const line = lines + tap * linePitch;
        halveRows(line, line + below, length, lines + (tap >> 1) * linePitch);
      }
    }
    memory.copy(plane.row(row) + indent / reduction, lines, length);
  }
  arenaRewind(mark);
}

/** Cheaper than `memory.fill` on a few bytes. Clears up to 15 more. */
@inline
function clearVectors(start: usize, bytes: i32): void {
  for (let offset = 0; offset < bytes; offset += 16) v128.store(start + offset, i32x4.splat(0));
}
