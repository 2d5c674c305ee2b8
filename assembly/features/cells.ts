import { allocateZeroed, arenaMark, arenaRewind } from '../arena';
import { Plane } from '../image/plane';

/** Pixels along a cell's side. */
export const CELL: i32 = 4;
/** Eight signed gradient orientations, clockwise from "brighter to the right", then brightness and local contrast. */
export const CHANNELS: i32 = 10;
export const ORIENTATIONS: i32 = 8;
const BRIGHTNESS: i32 = 8;
const CONTRAST: i32 = 9;
/** Before normalisation the last row holds the sum of the orientations. */
const ENERGY: i32 = 9;

/** A pooled cell is this many times the mean of its pixels. */
const POOL_WEIGHT: f32 = 256;
/** Gradients below this many grey levels, plus this share of the brightness, count as noise. */
const NOISE_FLOOR: f32 = 0.75;
const NOISE_SHARE: f32 = 0.03;


@inline
function storePairSums(target: usize, upper: v128, lower: v128): void {
  v128.store(target, i16x8.add(i16x8.extadd_pairwise_i8x16_u(upper), i16x8.extadd_pairwise_i8x16_u(lower)));
}

/**
 * A gradient is a sum of one axis and one diagonal. The diagonal's share is the smaller component, and the axis gets
 * what is left of the larger one: soft orientation bins with no `atan2`.
 */
@inline
function storeAxisAndDiagonals(
  band: usize,
  pitch: usize,
  axis: i32,
  turn: i32,
  alongA: v128,
  alongB: v128,
  downA: v128,
  downB: v128,
  upA: v128,
  upB: v128,
): void {
  const axisA = i8x16.sub_sat_u(alongA, v128.or(downA, upA));
  storePairSums(band + pitch * axis, axisA, i8x16.sub_sat_u(alongB, v128.or(downB, upB)));
  storePairSums(band + pitch * ((axis + turn) & 7), i8x16.min_u(alongA, downA), i8x16.min_u(alongB, downB));
  storePairSums(band + pitch * ((axis - turn) & 7), i8x16.min_u(alongA, upA), i8x16.min_u(alongB, upB));
}


@inline
function leftNeighbours(pixels: usize, atEdge: bool): v128 {
  if (!atEdge) return v128.load(pixels - 1);
  return i8x16.swizzle(v128.load(pixels), i8x16(0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14));
}


@inline
function rightNeighbours(pixels: usize, atEdge: bool): v128 {
  if (!atEdge) return v128.load(pixels, 1);
  return i8x16.swizzle(v128.load(pixels), i8x16(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15));
}

/** Sums rows `y` (A) and `y + 1` (B) over 2×2 pixels. band: nine rows of i16, `pitch` bytes apart. */
function sumBand(plane: Plane, y: i32, band: usize, pitch: usize): void {
  const above = plane.row(max(y - 1, 0));
  const rowA = plane.row(y);
  const rowB = plane.row(y + 1);
  const below = plane.row(min(y + 2, plane.height - 1));
  const last = plane.width - 16;
  for (let x = 0; x <= last; x += 16, band += 16) {
    const a = v128.load(rowA + x);
    const b = v128.load(rowB + x);
    storePairSums(band + pitch * BRIGHTNESS, a, b);
    const downA = i8x16.sub_sat_u(b, v128.load(above + x));
    const upA = i8x16.sub_sat_u(v128.load(above + x), b);
    const downB = i8x16.sub_sat_u(v128.load(below + x), a);
    const upB = i8x16.sub_sat_u(a, v128.load(below + x));

    const westA = leftNeighbours(rowA + x, x == 0);
    const eastA = rightNeighbours(rowA + x, x == last);
    const rightA = i8x16.sub_sat_u(eastA, westA);
    const leftA = i8x16.sub_sat_u(westA, eastA);
    const westB = leftNeighbours(rowB + x, x == 0);
    const eastB = rightNeighbours(rowB + x, x == last);
    const rightB = i8x16.sub_sat_u(eastB, westB);
    const leftB = i8x16.sub_sat_u(westB, eastB);

    storeAxisAndDiagonals(band, pitch, 0, 1, rightA, rightB, downA, downB, upA, upB);
    storeAxisAndDiagonals(band, pitch, 4, -1, leftA, leftB, downA, downB, upA, upB);
    const acrossA = v128.or(rightA, leftA);
    const acrossB = v128.or(rightB, leftB);
    storePairSums(band + pitch * 2, i8x16.sub_sat_u(downA, acrossA), i8x16.sub_sat_u(downB, acrossB));
    storePairSums(band + pitch * 6, i8x16.sub_sat_u(upA, acrossA), i8x16.sub_sat_u(upB, acrossB));
  }
}

/** Weighs four bands 1, 3, 3, 1, into the first. */
function poolDown(first: usize, second: usize, third: usize, fourth: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const inner = i16x8.add(v128.load(second + at), v128.load(third + at));
    const all = i16x8.add(i16x8.add(v128.load(first + at), v128.load(fourth + at)), inner);
    v128.store(first + at, i16x8.add(all, i16x8.add(inner, inner)));
  }
}

const TENT = memory.data<i16>([1, 3, 1, 3, 1, 3, 1, 3, 3, 1, 3, 1, 3, 1, 3, 1]);

/** Weighs a band's columns 1, 3, 3, 1, into ten rows of f32 with the same pitch. */
function poolAcross(band: usize, pitch: usize, bytes: usize, pooled: usize): void {
  const rising = v128.load(TENT);
  const falling = v128.load(TENT, 16);
  for (let at: usize = 0; at < bytes; at += 16) {
    let energy = i32x4.splat(0);
    let sums = energy;
    for (let row = at, end = at + pitch * ENERGY; row < end; row += pitch) {
      energy = i32x4.add(energy, sums);
      const left = i32x4.dot_i16x8_s(v128.load(band + row - 2), rising);
      sums = i32x4.add(left, i32x4.dot_i16x8_s(v128.load(band + row, 2), falling));
      v128.store(pooled + row, f32x4.convert_i32x4_s(sums));
    }
    v128.store(pooled + at + pitch * ENERGY, f32x4.convert_i32x4_s(energy));
  }
}


@inline
function sumOfThree(cells: usize): v128 {
  return f32x4.add(f32x4.add(v128.load(cells - 4), v128.load(cells)), v128.load(cells, 4));
}

/** The sums are whole numbers below 2²⁴, so they are exact, and a mirrored image gives mirrored cells. */
@inline
function meanOfNine(above: usize, middle: usize, below: usize): v128 {
  const sum = f32x4.add(f32x4.add(sumOfThree(above), sumOfThree(middle)), sumOfThree(below));
  return f32x4.mul(sum, f32x4.splat(1.0 / 9));
}

/** Adding 1.5 × 2²³ leaves the rounded value in the low bits, more cheaply than a saturating conversion. */
@inline
function rounded(values: v128, magic: v128): v128 {
  return i32x4.sub(f32x4.add(values, magic), magic);
}


@inline
function packCells(first: v128, second: v128, third: v128, fourth: v128, magic: v128): v128 {
  const left = i16x8.narrow_i32x4_s(rounded(first, magic), rounded(second, magic));
  return i8x16.narrow_i16x8_s(left, i16x8.narrow_i32x4_s(rounded(third, magic), rounded(fourth, magic)));
}


@inline
function packRoots(cells: usize, first: v128, second: v128, third: v128, fourth: v128, magic: v128): v128 {
  return packCells(
    f32x4.sqrt(f32x4.mul(v128.load(cells), first)),
    f32x4.sqrt(f32x4.mul(v128.load(cells, 16), second)),
    f32x4.sqrt(f32x4.mul(v128.load(cells, 32), third)),
    f32x4.sqrt(f32x4.mul(v128.load(cells, 48), fourth)),
    magic,
  );
}

/** Divides a pooled row by the energy around each cell, and writes its bytes. `work` holds two rows of f32. */
function normaliseRow(
  above: usize,
  middle: usize,
  below: usize,
  pitch: usize,
  bytes: usize,
  work: usize,
  target: usize,
  stride: i32,
): void {
  const gains = work;
  const contrasts = work + pitch;
  for (let at: usize = 0; at < bytes; at += 16) {
    const grey = at + pitch * BRIGHTNESS;
    const energy = grey + pitch;
    const brightness = meanOfNine(above + grey, middle + grey, below + grey);
    const noise = f32x4.add(f32x4.mul(brightness, f32x4.splat(NOISE_SHARE)), f32x4.splat(NOISE_FLOOR * POOL_WEIGHT));
    const gain = f32x4.div(
      f32x4.splat(10000),
      f32x4.add(meanOfNine(above + energy, middle + energy, below + energy), noise),
    );
    const contrast = f32x4.mul(f32x4.sub(v128.load(middle + grey), brightness), f32x4.mul(gain, f32x4.splat(0.005)));
    v128.store(gains + at, gain);
    v128.store(contrasts + at, f32x4.add(contrast, f32x4.splat(64)));
  }
  const magic = f32x4.splat(12582912);
  const quarter = f32x4.splat(0.25);
  for (let at: usize = 0; at < bytes; at += 64, target += 16) {
    const first = v128.load(gains + at);
    const second = v128.load(gains + at, 16);
    const third = v128.load(gains + at, 32);
    const fourth = v128.load(gains + at, 48);
    for (let channel = 0; channel < ORIENTATIONS; channel++) {
      v128.store(
        target + stride * channel,
        packRoots(middle + at + pitch * channel, first, second, third, fourth, magic),
      );
    }
    const grey = middle + at + pitch * BRIGHTNESS;
    v128.store(target + stride * BRIGHTNESS, packRoots(grey, quarter, quarter, quarter, quarter, magic));
    const from = contrasts + at;
    const contrast = packCells(v128.load(from), v128.load(from, 16), v128.load(from, 32), v128.load(from, 48), magic);
    v128.store(target + stride * CONTRAST, i8x16.max_s(contrast, i8x16.splat(0)));
  }
}

/**
 * Locally normalised channel features (Dollár et al., Fast Feature Pyramids for Object Detection), one byte from 0 to
 * 127 a cell, so that the difference of two fits a signed byte. Neighbouring cells overlap by half.
 * plane: its width is a multiple of 16, its height of 4.
 * cells: [row][channel][column], `stride` bytes a channel and `rowBytes` a row; `stride` is a multiple of 16.
 */
export function computeCells(plane: Plane, cells: usize, stride: i32, rowBytes: i32): void {
  const mark = arenaMark();
  const rows = plane.height / CELL;
  // A row of 2×2 sums as i16 and a row of cells as f32 are both as long as a row of pixels. Zeros lie between rows.
  const bytes = <usize>plane.width;
  const pitch = ((bytes + 63) & ~63) + 16;
  const block = pitch * CHANNELS;
  const bands = allocateZeroed(16 + block * 8 + pitch * 2) + 16;
  const pooled = bands + block * 4;
  const work = pooled + block * 4;

  sumBand(plane, 0, bands + block, pitch);
  for (let row = 0; row <= rows; row++) {
    if (row < rows) {
      const older = bands + block * ((row & 1) << 1);
      const newer = bands + block * ((~row & 1) << 1);
      sumBand(plane, row * CELL + 2, newer, pitch);
      if (row + 1 < rows) sumBand(plane, row * CELL + 4, newer + block, pitch);
      else memory.fill(newer + block, 0, block);
      poolDown(older, older + block, newer, newer + block, pitch * ENERGY);
      poolAcross(older, pitch, bytes, pooled + block * (row & 3));
    }
    if (row > 0) {
      const above = pooled + block * (max(row - 2, 0) & 3);
      const below = pooled + block * (min(row, rows - 1) & 3);
      const target = cells + <usize>(row - 1) * <usize>rowBytes;
      normaliseRow(above, pooled + block * ((row - 1) & 3), below, pitch, bytes, work, target, stride);
    }
  }
  arenaRewind(mark);
}
