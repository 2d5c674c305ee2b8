import { allocate, allocateStruct } from '../arena';

/** Cells on every side of a grid, which hold 0xffff, the label of no superpixel. */
const BORDER = 2;

/** A u16 superpixel label for each block or pixel. */
@unmanaged
export class Labels {
  data: usize;
  width: i32;
  height: i32;
  /** In bytes. */
  pitch: i32;
  /** How many superpixels there are. */
  count: i32;


  @inline
  at(x: i32, y: i32): usize {
    return this.data + y * this.pitch + x * 2;
  }
}

export function createLabels(width: i32, height: i32, count: i32): Labels {
  const labels = allocateStruct<Labels>();
  labels.width = width;
  labels.height = height;
  labels.count = count;
  labels.pitch = (width + 2 * BORDER) * 2;
  const bytes = labels.pitch * (height + 2 * BORDER);
  // Boundaries are sought 64 cells at a time, however short a row is.
  const start = allocate(bytes + 128);
  memory.fill(start, 0xff, bytes);
  labels.data = start + BORDER * labels.pitch + BORDER * 2;
  return labels;
}

/** Copies the labels out without their border. */
export function packLabels(labels: Labels, target: usize): i32 {
  const rowBytes = labels.width * 2;
  for (let y = 0; y < labels.height; y++) memory.copy(target + y * rowBytes, labels.at(0, y), rowBytes);
  return labels.count;
}

/** Bit `i` is set where label `i` from `cell` differs from the one `step` bytes after it, for 16 cells. */
@inline
export function boundaries(cell: usize, step: i32): i32 {
  const low = i16x8.eq(v128.load(cell), v128.load(cell + step));
  const high = i16x8.eq(v128.load(cell, 16), v128.load(cell + step, 16));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)) ^ 0xffff;
}

/** Each superpixel's centroid, as i32 pairs (x, y): the pixel that holds it. */
export function superpixelCentres(labels: Labels): usize {
  const centres = allocate(labels.count * 8);
  const sums = allocate(labels.count * 24);
  memory.fill(sums, 0, labels.count * 24);
  for (let y = 0; y < labels.height; y++) {
    let start = 0;
    for (let first = 0; first < labels.width; first += 16) {
      let ends = boundaries(labels.at(first, y), 2) & ((1 << min(labels.width - first, 16)) - 1);
      for (; ends; ends &= ends - 1) {
        const end = first + ctz(ends) + 1;
        const sum = sums + <usize>load<u16>(labels.at(start, y)) * 24;
        const length = <i64>(end - start);
        store<i64>(sum, load<i64>(sum) + length * (start + end));
        store<i64>(sum, load<i64>(sum, 8) + length * (2 * y + 1), 8);
        store<i64>(sum, load<i64>(sum, 16) + length * 2, 16);
        start = end;
      }
    }
  }
  for (let label = 0; label < labels.count; label++) {
    const sum = sums + label * 24;
    store<i32>(centres + label * 8, <i32>(load<i64>(sum) / load<i64>(sum, 16)));
    store<i32>(centres + label * 8, <i32>(load<i64>(sum, 8) / load<i64>(sum, 16)), 4);
  }
  return centres;
}
