import { allocate, allocateStruct, arenaMark, arenaRewind } from '../arena';
import { highFloats, largestLane, lowFloats, roundLanes, sumOfFloats } from '../features/lanes';
import { zipHigh16, zipHigh32, zipLow16, zipLow32 } from '../features/lanes';
import { CLASSES } from './forest';

/** A lane holds a byte with this many more bits below it. */
export const FRACTION_BITS = 6;
/** A probability of 1. */
export const CERTAIN = 255 << FRACTION_BITS;

/** A grid over the crop with a vector of eight i16 at each node, most often six class probabilities and two zeros. */
@unmanaged
export class Field {
  data: usize;
  width: i32;
  height: i32;


  @inline
  at(x: i32, y: i32): usize {
    return this.data + ((y * this.width + x) << 4);
  }


  @inline
  get bytes(): usize {
    return (this.width * this.height) << 4;
  }
}

export function createField(width: i32, height: i32): Field {
  const field = allocateStruct<Field>();
  field.width = width;
  field.height = height;
  field.data = allocate(field.bytes);
  return field;
}


@inline
export function classLanes(): v128 {
  return i16x8(-1, -1, -1, -1, -1, -1, 0, 0);
}

/** Scales eight non-negative floats to probabilities. */
@inline
export function toProbabilities(low: v128, high: v128): v128 {
  const total = f32x4.pmax(sumOfFloats(f32x4.add(low, high)), f32x4.splat(1e-6));
  const scale = f32x4.div(f32x4.splat(<f32>CERTAIN), total);
  return roundLanes(f32x4.mul(low, scale), f32x4.mul(high, scale));
}

/** Scores are in sixteenths of a doubling of the odds. */
export const SCORES_PER_DOUBLING = 16;


@inline
export function softmax(scores: v128): v128 {
  scores = v128.bitselect(scores, i16x8.splat(i16.MIN_VALUE), classLanes());
  const behind = i16x8.min_s(i16x8.sub_sat_s(largestLane(scores), scores), i16x8.splat(255));
  // An index of 0x80 looks up zero, which clears each lane's upper byte.
  const upper = i16x8.splat(i16.MIN_VALUE);
  const sixteenths = i8x16(127, 122, 116, 112, 107, 102, 98, 94, 90, 86, 82, 79, 76, 72, 69, 66);
  const halvings = i8x16(-128, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0);
  const odds = i16x8.mul(
    i8x16.swizzle(sixteenths, v128.or(v128.and(behind, i16x8.splat(15)), upper)),
    i8x16.swizzle(halvings, v128.or(i16x8.shr_u(behind, 4), upper)),
  );
  return toProbabilities(lowFloats(odds), highFloats(odds));
}


@inline
export function blend(from: v128, to: v128, weight: v128): v128 {
  return i16x8.add(from, i16x8.q15mulr_sat_s(i16x8.sub(to, from), weight));
}


@inline
function pairOfNodes(node: usize): v128 {
  const first = i16x8.shr_s(v128.load(node), FRACTION_BITS);
  const second = i16x8.shr_s(v128.load(node, 16), FRACTION_BITS);
  return i8x16.narrow_i16x8_u(zipLow16(first, second), zipHigh16(first, second));
}

/** Writes the first `lanes` (4, 6 or 8) lanes of `count` nodes to as many lines of bytes, and up to 7 bytes past each. */
export function splitLanes(nodes: usize, count: i32, lanes: i32, target: usize, pitch: usize): void {
  for (const end = target + count; target < end; target += 8, nodes += 128) {
    const a = pairOfNodes(nodes),
      b = pairOfNodes(nodes + 32),
      c = pairOfNodes(nodes + 64),
      d = pairOfNodes(nodes + 96);
    storeTwoLines(target, pitch, zipLow32(zipLow16(a, b), zipLow16(c, d)));
    storeTwoLines(target + pitch * 2, pitch, zipHigh32(zipLow16(a, b), zipLow16(c, d)));
    if (lanes > 4) storeTwoLines(target + pitch * 4, pitch, zipLow32(zipHigh16(a, b), zipHigh16(c, d)));
    if (lanes > 6) storeTwoLines(target + pitch * 6, pitch, zipHigh32(zipHigh16(a, b), zipHigh16(c, d)));
  }
}


@inline
function storeTwoLines(target: usize, pitch: usize, lines: v128): void {
  v128.store64_lane(target, lines, 0);
  v128.store64_lane(target + pitch, lines, 1);
}

/** A position among `size` nodes, with their centres on whole numbers, as node << 15 | weight of the next. */
@inline
function tapAt(position: f64, size: i32): i32 {
  return <i32>(min(max(position, 0), <f64>(size - 1)) * 32768);
}

/** Where each of `count` columns reads, the first at `left` node widths from the field's edge. */
function columnTaps(field: Field, left: f64, step: f64, count: i32): usize {
  const taps = allocate(count * 4);
  for (let x = 0; x < count; x++) store<i32>(taps + x * 4, tapAt(left + (x + 0.5) * step - 0.5, field.width));
  return taps;
}

/** One bilinear row. `line` has room for a row of the field. */
function sampleRow(field: Field, y: f64, taps: usize, count: i32, line: usize, target: usize): void {
  const tap = tapAt(y - 0.5, field.height);
  const upper = field.at(0, tap >> 15);
  const lower = field.at(0, min((tap >> 15) + 1, field.height - 1));
  const down = i16x8.splat(<i16>(tap & 0x7fff));
  for (let at = 0, end = field.width << 4; at < end; at += 16) {
    v128.store(line + at, blend(v128.load(upper + at), v128.load(lower + at), down));
  }
  for (let x = 0; x < count; x++) {
    const across = load<i32>(taps + x * 4);
    const node = line + ((across >> 15) << 4);
    v128.store(target + (x << 4), blend(v128.load(node), v128.load(node, 16), i16x8.splat(<i16>(across & 0x7fff))));
  }
}

export function resampleField(field: Field, width: i32, height: i32): Field {
  if (field.width == width && field.height == height) return field;
  const result = createField(width, height);
  const taps = columnTaps(field, 0, <f64>field.width / width, width);
  const line = allocate(field.width << 4);
  for (let y = 0; y < height; y++)
    sampleRow(field, ((y + 0.5) * field.height) / height, taps, width, line, result.at(0, y));
  return result;
}

/**
 * Draws `rows` rows, from `firstRow` on, of a picture of the probabilities that is `width` pixels wide. Its corner and
 * its pixels' size are in fractions of the field.
 * target: seven planes of `width` × `rows` bytes, `planeBytes` apart: the six probabilities, then the likeliest class.
 */
export function renderField(
  field: Field,
  left: f64,
  top: f64,
  pixelWidth: f64,
  pixelHeight: f64,
  width: i32,
  firstRow: i32,
  rows: i32,
  target: usize,
  planeBytes: i32,
): void {
  const mark = arenaMark();
  const taps = columnTaps(field, left * field.width, pixelWidth * field.width, width);
  const line = allocate(field.width << 4);
  const nodes = allocate((width + 8) << 4);
  for (let row = 0; row < rows; row++) {
    sampleRow(field, (top + (firstRow + row + 0.5) * pixelHeight) * field.height, taps, width, line, nodes);
    splitLanes(nodes, width, CLASSES, target + row * width, planeBytes);
  }
  for (const end = target + width * rows; target < end; target += 16) {
    let best = v128.load(target);
    let label = i8x16.splat(0);
    for (let part = 1; part < CLASSES; part++) {
      const rival = v128.load(target + part * planeBytes);
      label = v128.bitselect(i8x16.splat(<i8>part), label, i8x16.gt_u(rival, best));
      best = i8x16.max_u(best, rival);
    }
    v128.store(target + CLASSES * planeBytes, label);
  }
  arenaRewind(mark);
}
