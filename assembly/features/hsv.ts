// Histograms of hue, saturation and value over 16×16 windows, 32 bins each. Beyond the image its border repeats.
import { allocate, arenaMark, arenaRewind } from '../arena';
import { Colour, createColour } from './colour';

const HSV_BINS = 32;
export const HSV_VALUES = 3 * HSV_BINS;
const HALF_WINDOW = 8;
/** Repeated columns on each side of a plane of bins. */
const MARGIN = 16;
/** Bytes from one bin to the next in a row of cells, and so the most cells that a row holds. */
const CELL_PITCH = 128;

/** ⌊2^bits × part / whole⌋ by long division, for bytes with part ≤ whole. A whole part gives 2^bits - 1. */
@inline
function fraction(part: v128, whole: v128, bits: i32): v128 {
  let quotient = i8x16.splat(0);
  for (let bit = 0; bit < bits; bit++) {
    const rest = i8x16.sub(whole, part);
    const fits = i8x16.ge_u(part, rest);
    quotient = i8x16.sub(i8x16.add(quotient, quotient), fits);
    part = i8x16.sub(i8x16.add(part, part), v128.and(whole, fits));
  }
  return quotient;
}

/** ⌊bytes × factor / 256⌋. */
@inline
export function scaleBytes(bytes: v128, factor: v128): v128 {
  const low = i16x8.splat(0xff);
  const even = i16x8.shr_u(i16x8.mul(v128.and(bytes, low), factor), 8);
  return v128.or(even, v128.andnot(i16x8.mul(i16x8.shr_u(bytes, 8), factor), low));
}


@inline
function hueBins(red: v128, green: v128, blue: v128, value: v128, chroma: v128): v128 {
  const isRed = i8x16.eq(value, red);
  const isGreen = i8x16.eq(value, green);
  const ahead = v128.bitselect(green, v128.bitselect(blue, red, isGreen), isRed);
  const behind = v128.bitselect(blue, v128.bitselect(red, green, isGreen), isRed);
  // The circle has 96 steps, 16 from each primary to the next secondary.
  const primary = v128.andnot(v128.bitselect(i8x16.splat(32), i8x16.splat(64), isGreen), isRed);
  const falls = i8x16.lt_u(ahead, behind);
  const part = i8x16.add(i8x16.sub(ahead, behind), v128.and(chroma, falls));
  const within = i8x16.sub(fraction(part, chroma, 4), i8x16.eq(part, chroma));
  const steps = i8x16.sub(i8x16.add(primary, within), v128.and(i8x16.splat(16), falls));
  return scaleBytes(i8x16.min_u(steps, i8x16.add(steps, i8x16.splat(96))), i16x8.splat(86));
}

/** Each pixel's three bins. Greys have hue and saturation 0. The planes have `MARGIN` more columns on each side. */
export function hsvBins(colour: Colour): Colour {
  const width = colour.first.width;
  const bins = createColour(width + 2 * MARGIN, colour.first.height);
  for (let y = 0; y < colour.first.height; y++) {
    const reds = colour.first.row(y),
      greens = colour.second.row(y),
      blues = colour.third.row(y);
    const hues = bins.first.row(y),
      saturations = bins.second.row(y),
      values = bins.third.row(y);
    for (let x = 0; x < width; x += 16) {
      const red = v128.load(reds + x),
        green = v128.load(greens + x),
        blue = v128.load(blues + x);
      const value = i8x16.max_u(i8x16.max_u(red, green), blue);
      const chroma = i8x16.sub(value, i8x16.min_u(i8x16.min_u(red, green), blue));
      const isGrey = i8x16.eq(chroma, i8x16.splat(0));
      v128.store(hues + x, v128.andnot(hueBins(red, green, blue, value, chroma), isGrey), MARGIN);
      v128.store(saturations + x, v128.andnot(fraction(chroma, value, 5), isGrey), MARGIN);
      v128.store(values + x, i8x16.shr_u(value, 3), MARGIN);
    }
    for (let channel = 0; channel < 3; channel++) {
      const row = bins.plane(channel).row(y);
      v128.store(row, v128.load8_splat(row, MARGIN));
      v128.store(row + MARGIN + width, v128.load8_splat(row + MARGIN + width - 1));
    }
  }
  return bins;
}


@inline
function binsAt(bins: Colour, channel: i32, x: i32, y: i32): usize {
  const plane = bins.plane(channel);
  return plane.row(min(max(y, 0), plane.height - 1)) + MARGIN + x;
}

/** centres: `count` i32 pairs (x, y); a window starts 8 pixels above and left of its centre. target: 96 u16 each. */
export function hsvWindows(bins: Colour, centres: usize, count: i32, target: usize): void {
  memory.fill(target, 0, <usize>count * HSV_VALUES * 2);
  for (let window = 0; window < count; window++, centres += 8, target += HSV_VALUES * 2) {
    for (let row = -HALF_WINDOW; row < HALF_WINDOW; row++) {
      for (let channel = 0; channel < 3; channel++) {
        const pixels = binsAt(bins, channel, load<i32>(centres) - HALF_WINDOW, load<i32>(centres, 4) + row);
        const vector = v128.load(pixels);
        // A row holds few different bins, so each is counted in one step.
        for (let left = 0xffff; left;) {
          const bin = load<u8>(pixels + ctz(left));
          const same = i8x16.bitmask(i8x16.eq(vector, i8x16.splat(bin)));
          const counter = target + (channel * HSV_BINS + bin) * 2;
          store<u16>(counter, load<u16>(counter) + popcnt(same));
          left &= ~same;
        }
      }
    }
  }
}


@inline
function tally(counts: usize, pixel: usize): void {
  const counter = counts + <usize>load<u8>(pixel) * CELL_PITCH;
  store<u8>(counter, load<u8>(counter) + 1);
}

/** Counts `count` cells of 8×8 pixels from (`left`, `top`), as 96 lines of bytes. */
function countCells(bins: Colour, left: i32, top: i32, count: i32, cells: usize): void {
  memory.fill(cells, 0, HSV_VALUES * CELL_PITCH);
  for (let channel = 0; channel < 3; channel++, cells += HSV_BINS * CELL_PITCH) {
    for (let y = top; y < top + HALF_WINDOW; y++) {
      let pixel = binsAt(bins, channel, left, y);
      for (let cell = cells, end = cells + count; cell < end; cell++, pixel += HALF_WINDOW) {
        const eight = load<u64>(pixel);
        if (eight == rotl<u64>(eight, 8)) {
          const counter = cell + <usize>(eight & 0xff) * CELL_PITCH;
          store<u8>(counter, load<u8>(counter) + 8);
          continue;
        }
        tally(cell, pixel);
        tally(cell, pixel + 1);
        tally(cell, pixel + 2);
        tally(cell, pixel + 3);
        tally(cell, pixel + 4);
        tally(cell, pixel + 5);
        tally(cell, pixel + 6);
        tally(cell, pixel + 7);
      }
    }
  }
}

/**
 * Cumulative histograms, capped at 255, of `columns` × `rows` windows centred 8 pixels apart from (`x`, `y`).
 * target: 96 planes, `planeBytes` apart, with rows `rowBytes` apart.
 */
export function hsvLattice(
  bins: Colour,
  x: i32,
  y: i32,
  columns: i32,
  rows: i32,
  target: usize,
  rowBytes: i32,
  planeBytes: i32,
): void {
  const mark = arenaMark();
  const rowOfCells = HSV_VALUES * CELL_PITCH;
  const cells = allocate(2 * rowOfCells);
  countCells(bins, x - HALF_WINDOW, y - HALF_WINDOW, columns + 1, cells + rowOfCells);
  for (let row = 0; row < rows; row++, target += rowBytes) {
    countCells(bins, x - HALF_WINDOW, y + row * HALF_WINDOW, columns + 1, cells + (row & 1) * rowOfCells);
    for (let column = 0; column < columns; column += 16) {
      let total = i8x16.splat(0);
      for (let bin = 0; bin < HSV_VALUES; bin++) {
        if (bin % HSV_BINS == 0) total = i8x16.splat(0);
        const cell = cells + bin * CELL_PITCH + column;
        total = i8x16.add_sat_u(total, i8x16.add(v128.load(cell), v128.load(cell, 1)));
        total = i8x16.add_sat_u(total, i8x16.add(v128.load(cell + rowOfCells), v128.load(cell + rowOfCells, 1)));
        v128.store(target + bin * planeBytes + column, total);
      }
    }
  }
  arenaRewind(mark);
}
