import { allocate, allocateStruct, arenaMark, arenaRewind } from '../arena';
import { halveRows } from '../image/grey';
import { createPlane, Plane } from '../image/plane';
import { warp } from '../image/warp';
import { zipHigh32, zipHigh64, zipLow32, zipLow64 } from './lanes';

/** Three planes of one size: red, green and blue, or hue, saturation and value. */
@unmanaged
export class Colour {
  first: Plane;
  second: Plane;
  third: Plane;


  @inline
  plane(channel: i32): Plane {
    return load<Plane>(changetype<usize>(this) + channel * sizeof<usize>());
  }
}

export function createColour(width: i32, height: i32): Colour {
  const colour = allocateStruct<Colour>();
  colour.first = createPlane(width, height);
  colour.second = createPlane(width, height);
  colour.third = createPlane(width, height);
  return colour;
}

/** Splits `count` pixels of 3 or 4 bytes into three lines. Writes up to 15 bytes past each. */
function splitRow(source: usize, count: i32, pixelBytes: i32, first: usize, second: usize, third: usize): void {
  const byChannel =
    pixelBytes == 4
      ? i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 0, 0, 0, 0)
      : i8x16(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11, 0, 0, 0, 0);
  const four = pixelBytes * 4;
  for (let x = 0; x < count; x += 16, source += four * 4) {
    const a = i8x16.swizzle(v128.load(source), byChannel);
    const b = i8x16.swizzle(v128.load(source + four), byChannel);
    const c = i8x16.swizzle(v128.load(source + four * 2), byChannel);
    const d = i8x16.swizzle(v128.load(source + four * 3), byChannel);
    const left = zipLow32(a, b);
    const right = zipLow32(c, d);
    v128.store(first + x, zipLow64(left, right));
    v128.store(second + x, zipHigh64(left, right));
    v128.store(third + x, zipLow64(zipHigh32(a, b), zipHigh32(c, d)));
  }
}

/**
 * Fills row `y` of `colour` from two source rows of `count` pixels, which may be the same row.
 * A pixel is the mean of `reduction` columns, a power of two; the last column repeats to fill the last one.
 */
export function reduceColourRow(
  upper: usize,
  lower: usize,
  count: i32,
  pixelBytes: i32,
  blueFirst: bool,
  reduction: i32,
  colour: Colour,
  y: i32,
): void {
  const red = colour.plane(blueFirst ? 2 : 0).row(y);
  const blue = colour.plane(blueFirst ? 0 : 2).row(y);
  if (reduction == 1 && pixelBytes > 1) {
    splitRow(upper, count, pixelBytes, red, colour.second.row(y), blue);
    return;
  }
  const mark = arenaMark();
  const width = colour.first.width;
  const span = width * reduction;
  const pitch = span + 64;
  const lines = allocate(pitch * 6);
  for (let tap = 0; tap < 2; tap++) {
    const source = tap ? lower : upper;
    const line = lines + tap * 3 * pitch;
    if (pixelBytes > 1) splitRow(source, count, pixelBytes, line, line + pitch, line + 2 * pitch);
    for (let own = line; own < line + 3 * pitch; own += pitch) {
      if (pixelBytes == 1) memory.copy(own, source, count);
      memory.fill(own + count, load<u8>(own + count - 1), span - count);
    }
  }
  for (let channel = 0; channel < 3; channel++) {
    const line = lines + channel * pitch;
    for (let length = span; length > width; length >>= 1) {
      halveRows(line, length == span ? line + 3 * pitch : line, length >> 1, line);
    }
    memory.copy(channel == 0 ? red : channel == 1 ? colour.second.row(y) : blue, line, width);
  }
  arenaRewind(mark);
}

/** `warp` on each of the three planes. */
export function warpColour(
  source: Colour,
  offsetX: f64,
  offsetY: f64,
  rightX: f64,
  rightY: f64,
  downX: f64,
  downY: f64,
  target: Colour,
): void {
  for (let channel = 0; channel < 3; channel++) {
    warp(source.plane(channel), offsetX, offsetY, rightX, rightY, downX, downY, target.plane(channel));
  }
}

/** (red + 2 green + blue) / 4, to within rounding. */
export function greyOf(colour: Colour): Plane {
  const grey = createPlane(colour.first.width, colour.first.height);
  const red = colour.first.data;
  const green = colour.second.data;
  const blue = colour.third.data;
  for (let at = 0, end = grey.stride * grey.height; at < end; at += 16) {
    const outer = i8x16.avgr_u(v128.load(red + at), v128.load(blue + at));
    v128.store(grey.data + at, i8x16.avgr_u(outer, v128.load(green + at)));
  }
  return grey;
}
