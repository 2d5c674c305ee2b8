// Histograms of oriented gradients (Dalal and Triggs 2005): 64×64 windows, 8×8 cells, 2×2 blocks, 9 unsigned bins.
// Each pixel is binned once, into running sums down its column, and every cell is a difference of those sums.
import { allocate, allocateStruct, allocateZeroed, arenaMark, arenaRewind } from '../arena';
import { Plane } from '../image/plane';
import { roundFloats, zipHigh16, zipHigh32, zipHigh64, zipLow16, zipLow32, zipLow64 } from './lanes';

export const CELL = 8;
export const ORIENTATIONS = 9;
export const BLOCK_VALUES = 4 * ORIENTATIONS;
export const WINDOW = 64;
export const WINDOW_BLOCKS = WINDOW / CELL - 1;
export const HOG_VALUES = WINDOW_BLOCKS * WINDOW_BLOCKS * BLOCK_VALUES;

/** Columns without gradient on each side of the image, for cells that overhang it. */
const LEFT_MARGIN = WINDOW / 2;
const RIGHT_MARGIN = 2 * WINDOW;
/** Blocks with about this norm or less, two grey levels a pixel, are not scaled up to full contrast. */
const NOISE_NORM: f32 = 512;
const CLIP: f32 = 0.2;
const BYTE_SCALE: f32 = 512;

/**
 * A row of column sums is 9 lines of wrapping u16, `pitch` bytes apart.
 * A row of cells is 10 lines of f32, `cellPitch` bytes apart: the bins, then their energy.
 */
@unmanaged
class Scanner {
  grey: Plane;
  pitch: i32;
  /** An i16 for each column: all ones where both neighbours exist. */
  inside: usize;
  cells: i32;
  cellPitch: i32;
  /** The column sums at the last cell boundary, added up across each cell. */
  boundary: usize;
  upper: usize;
  lower: usize;
}

function createScanner(grey: Plane, cells: i32): Scanner {
  const scanner = allocateStruct<Scanner>();
  scanner.grey = grey;
  scanner.pitch = (LEFT_MARGIN + grey.stride + RIGHT_MARGIN) * 2;
  scanner.inside = allocateZeroed(grey.stride * 2);
  memory.fill(scanner.inside + 2, 0xff, max(grey.width - 2, 0) * 2);
  scanner.cells = (cells + 7) & ~7;
  scanner.cellPitch = (scanner.cells + 4) * 4;
  scanner.boundary = allocateZeroed(scanner.cells * 2 * ORIENTATIONS);
  scanner.upper = allocateZeroed(scanner.cellPitch * (ORIENTATIONS + 1));
  scanner.lower = allocateZeroed(scanner.cellPitch * (ORIENTATIONS + 1));
  return scanner;
}


@inline
function scaled(gradient: v128, factor: f64): v128 {
  return i16x8.q15mulr_sat_s(gradient, i16x8.splat(<i16>(factor * 32768 + 0.5)));
}

/** The smaller of `before` and -`after`, where both are positive. */
@inline
function share(before: v128, after: v128): v128 {
  return i16x8.max_s(i16x8.min_s(before, i16x8.neg(after)), i16x8.splat(0));
}

/** A share for the two bins that wrap around at 180°. */
@inline
function wrappedShare(before: v128, after: v128): v128 {
  return i16x8.add(share(before, after), share(after, before));
}


@inline
function addTo(previous: usize, next: usize, offset: usize, weight: v128): void {
  v128.store(next + offset, i16x8.add(v128.load(previous + offset), weight));
}

/**
 * `next` = `previous` + the gradients of row `y`; they may be the same row of sums.
 * A gradient is split between the two bin directions (10°, 30°, …) around it by the parallelogram rule. Its share along
 * one is its cross product with the other, so no angle or root is needed.
 */
function addGradients(scanner: Scanner, y: i32, previous: usize, next: usize): void {
  const grey = scanner.grey;
  const pitch = <usize>scanner.pitch;
  if (y < 1 || y > grey.height - 2) {
    if (next != previous) memory.copy(next, previous, pitch * ORIENTATIONS);
    return;
  }
  const stride = grey.stride;
  const inside = scanner.inside;
  let pixel = grey.row(y);
  previous += LEFT_MARGIN * 2;
  next += LEFT_MARGIN * 2;
  for (let at: usize = 0, end = <usize>grey.width * 2; at < end; at += 16, pixel += 8) {
    const keep = v128.load(inside + at);
    const across = v128.and(i16x8.sub(v128.load8x8_u(pixel + 1), v128.load8x8_u(pixel - 1)), keep);
    const down = v128.and(i16x8.sub(v128.load8x8_u(pixel + stride), v128.load8x8_u(pixel - stride)), keep);
    const flip = i16x8.shr_s(down, 15);
    const gx = i16x8.shl(i16x8.sub(v128.xor(across, flip), flip), 3);
    const gy = i16x8.shl(i16x8.abs(down), 3);

    const y10 = scaled(gy, 0.984808),
      x10 = scaled(gx, 0.173648);
    const y30 = scaled(gy, 0.866025),
      x30 = i16x8.shr_s(gx, 1);
    const y50 = scaled(gy, 0.642788),
      x50 = scaled(gx, 0.766044);
    const y70 = scaled(gy, 0.34202),
      x70 = scaled(gx, 0.939693);
    const cross10 = i16x8.sub(y10, x10),
      cross170 = i16x8.neg(i16x8.add(y10, x10));
    const cross30 = i16x8.sub(y30, x30),
      cross150 = i16x8.neg(i16x8.add(y30, x30));
    const cross50 = i16x8.sub(y50, x50),
      cross130 = i16x8.neg(i16x8.add(y50, x50));
    const cross70 = i16x8.sub(y70, x70),
      cross110 = i16x8.neg(i16x8.add(y70, x70));
    const cross90 = i16x8.neg(gx);

    addTo(previous, next, at, wrappedShare(i16x8.neg(cross170), cross30));
    addTo(previous, next, at + pitch, share(cross10, cross50));
    addTo(previous, next, at + pitch * 2, share(cross30, cross70));
    addTo(previous, next, at + pitch * 3, share(cross50, cross90));
    addTo(previous, next, at + pitch * 4, share(cross70, cross110));
    addTo(previous, next, at + pitch * 5, share(cross90, cross130));
    addTo(previous, next, at + pitch * 6, share(cross110, cross150));
    addTo(previous, next, at + pitch * 7, share(cross130, cross170));
    addTo(previous, next, at + pitch * 8, wrappedShare(cross150, i16x8.neg(cross10)));
  }
}


@inline
function foldTwo(columns: usize): v128 {
  const a = v128.load(columns);
  const b = v128.load(columns, 16);
  return i16x8.add(zipLow16(a, b), zipHigh16(a, b));
}


@inline
function foldFour(columns: usize): v128 {
  const a = foldTwo(columns);
  const b = foldTwo(columns + 32);
  return i16x8.add(zipLow32(a, b), zipHigh32(a, b));
}

/** Adds up 64 columns, eight to a lane. */
@inline
function foldEight(columns: usize): v128 {
  const a = foldFour(columns);
  const b = foldFour(columns + 64);
  return i16x8.add(zipLow64(a, b), zipHigh64(a, b));
}

/** Ends a row of cells at the column sums `sums`, from column `left` on. The row before it becomes the upper one. */
function closeCells(scanner: Scanner, sums: usize, left: i32): void {
  const cells = scanner.upper;
  scanner.upper = scanner.lower;
  scanner.lower = cells;
  const pitch = scanner.pitch;
  const cellPitch = scanner.cellPitch;
  let boundary = scanner.boundary;
  for (let first = 0; first < scanner.cells; first += 8) {
    let columns = sums + (LEFT_MARGIN + left + first * CELL) * 2;
    let target = cells + first * 4;
    let lowEnergy = f32x4.splat(0);
    let highEnergy = f32x4.splat(0);
    for (let bin = 0; bin < ORIENTATIONS; bin++, columns += pitch, target += cellPitch, boundary += 16) {
      const total = foldEight(columns);
      const own = i16x8.sub(total, v128.load(boundary));
      v128.store(boundary, total);
      const low = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(own));
      const high = f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(own));
      v128.store(target, low);
      v128.store(target, high, 16);
      lowEnergy = f32x4.add(lowEnergy, f32x4.mul(low, low));
      highEnergy = f32x4.add(highEnergy, f32x4.mul(high, high));
    }
    v128.store(target, lowEnergy);
    v128.store(target, highEnergy, 16);
  }
}


@inline
function clippedSquare(cell: usize, limit: v128): v128 {
  const value = f32x4.pmin(v128.load(cell), limit);
  return f32x4.mul(value, value);
}


@inline
function normalised(cell: usize, limit: v128, scale: v128): v128 {
  return roundFloats(f32x4.mul(f32x4.pmin(v128.load(cell), limit), scale));
}

/**
 * L2-Hys on `count` blocks between the last two rows of cells. Value `bin * 4 + cell` of block `b` goes to
 * `target + value * planeBytes + b`, or with no `planeBytes` to `target + b * 36 + value`.
 */
function normaliseBlocks(scanner: Scanner, count: i32, target: usize, planeBytes: i32): void {
  const pitch = scanner.cellPitch;
  const energies = pitch * ORIENTATIONS;
  for (let first = 0; first < count; first += 4) {
    const upper = scanner.upper + first * 4;
    const lower = scanner.lower + first * 4;
    const energy = f32x4.add(
      f32x4.add(v128.load(upper + energies), v128.load(upper + energies, 4)),
      f32x4.add(v128.load(lower + energies), v128.load(lower + energies, 4)),
    );
    const floored = f32x4.add(energy, f32x4.splat(NOISE_NORM * NOISE_NORM));
    const limit = f32x4.mul(f32x4.sqrt(floored), f32x4.splat(CLIP));
    let clipped = f32x4.splat(1);
    for (let bin = 0; bin < energies; bin += pitch) {
      const above = f32x4.add(clippedSquare(upper + bin, limit), clippedSquare(upper + bin + 4, limit));
      const below = f32x4.add(clippedSquare(lower + bin, limit), clippedSquare(lower + bin + 4, limit));
      clipped = f32x4.add(clipped, f32x4.add(above, below));
    }
    const scale = f32x4.mul(f32x4.sqrt(f32x4.div(energy, f32x4.mul(floored, clipped))), f32x4.splat(BYTE_SCALE));
    let out = target + first * (planeBytes ? 1 : BLOCK_VALUES);
    for (let bin = 0; bin < energies; bin += pitch) {
      const byCell = i8x16.narrow_i16x8_u(
        i16x8.narrow_i32x4_s(normalised(upper + bin, limit, scale), normalised(upper + bin + 4, limit, scale)),
        i16x8.narrow_i32x4_s(normalised(lower + bin, limit, scale), normalised(lower + bin + 4, limit, scale)),
      );
      if (planeBytes) {
        v128.store32_lane(out, byCell, 0);
        v128.store32_lane(out + planeBytes, byCell, 1);
        v128.store32_lane(out + planeBytes * 2, byCell, 2);
        v128.store32_lane(out + planeBytes * 3, byCell, 3);
        out += planeBytes * 4;
      } else {
        const byBlock = i8x16.swizzle(byCell, i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
        v128.store32_lane(out, byBlock, 0);
        if (first + 1 < count) v128.store32_lane(out + BLOCK_VALUES, byBlock, 1);
        if (first + 2 < count) v128.store32_lane(out + BLOCK_VALUES * 2, byBlock, 2);
        if (first + 3 < count) v128.store32_lane(out + BLOCK_VALUES * 3, byBlock, 3);
        out += 4;
      }
    }
  }
}

/**
 * `columns` × `rows` blocks, one cell apart, from the pixel (`left`, `top`), which lies at most half a window outside.
 * Rows of blocks are `rowBytes` apart in `target`, each laid out as by `normaliseBlocks`.
 */
export function hogBlocks(
  grey: Plane,
  left: i32,
  top: i32,
  columns: i32,
  rows: i32,
  target: usize,
  rowBytes: i32,
  planeBytes: i32,
): void {
  const mark = arenaMark();
  const scanner = createScanner(grey, columns + 1);
  const sums = allocateZeroed(scanner.pitch * ORIENTATIONS);
  for (let row = -1, y = top; row < rows; row++) {
    for (const end = y + CELL; y < end; y++) addGradients(scanner, y, sums, sums);
    closeCells(scanner, sums, left);
    if (row >= 0) normaliseBlocks(scanner, columns, target + row * rowBytes, planeBytes);
  }
  arenaRewind(mark);
}

/**
 * The descriptors of `count` windows, anywhere in the image.
 * centres: i32 pairs (x, y); a window starts 32 pixels above and left of its centre. target: `count` × 1764 bytes.
 */
export function hogWindows(grey: Plane, centres: usize, count: i32, target: usize): void {
  const mark = arenaMark();
  const scanner = createScanner(grey, WINDOW / CELL);
  const sumBytes = scanner.pitch * ORIENTATIONS;
  const ringRows = WINDOW + 1;
  const ring = allocateZeroed(sumBytes * ringRows);

  // For each row, a linked list of the windows centred on it, numbered from 1.
  const firstInRow = allocateZeroed(grey.height * 4);
  const following = allocate((count + 1) * 4);
  for (let window = 1; window <= count; window++) {
    const head = firstInRow + load<i32>(centres + (window - 1) * 8, 4) * 4;
    store<i32>(following + window * 4, load<i32>(head));
    store<i32>(head, window);
  }

  // Slot y of the ring holds the sums of all rows above y.
  for (let y = 1; y < grey.height + WINDOW / 2; y++) {
    addGradients(scanner, y - 1, ring + ((y - 1) % ringRows) * sumBytes, ring + (y % ringRows) * sumBytes);
    if (y < WINDOW / 2) continue;
    for (
      let window = load<i32>(firstInRow + (y - WINDOW / 2) * 4);
      window;
      window = load<i32>(following + window * 4)
    ) {
      const left = load<i32>(centres + (window - 1) * 8) - WINDOW / 2;
      const descriptor = target + <usize>(window - 1) * HOG_VALUES;
      for (let row = -2; row < WINDOW_BLOCKS; row++) {
        closeCells(scanner, ring + ((y + 1 + (row + 2) * CELL) % ringRows) * sumBytes, left);
        if (row >= 0) normaliseBlocks(scanner, WINDOW_BLOCKS, descriptor + row * WINDOW_BLOCKS * BLOCK_VALUES, 0);
      }
    }
  }
  arenaRewind(mark);
}
