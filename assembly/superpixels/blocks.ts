import { allocate, allocateStruct, allocateZeroed } from '../arena';
import { Plane } from '../image/plane';

/** One level of SEEDS' block hierarchy. A block holds few colours, so its histogram is a list. */
@unmanaged
export class Blocks {
  columns: i32;
  rows: i32;
  /** For each block and one more, the address of its first entry. An entry is a u32: pixels << 8 | colour bin. */
  starts: usize;
  /** The level of half the size, if any. */
  finer: Blocks | null;


  @inline
  start(block: i32): usize {
    return load<usize>(this.starts + block * 4);
  }
}

/** Where part `index` of `parts` begins along `length` pixels. */
@inline
export function edge(index: i32, parts: i32, length: i32): i32 {
  return <i32>((<u32>index * <u32>length) / <u32>parts);
}

function createBlocks(columns: i32, rows: i32, entries: i32, finer: Blocks | null): Blocks {
  const blocks = allocateStruct<Blocks>();
  blocks.columns = columns;
  blocks.rows = rows;
  blocks.finer = finer;
  blocks.starts = allocate((columns * rows + 1) * 4);
  store<usize>(blocks.starts, allocate(entries * 4));
  return blocks;
}

/** Adds to a bin's count, and lists the bin at `end` if it is new. Returns the list's new end. */
@inline
function addCount(counts: usize, bin: u32, pixels: u32, end: usize): usize {
  const before = load<u32>(counts + bin * 4);
  store<u32>(counts + bin * 4, before + pixels);
  store<u32>(end, bin);
  return end + ((<usize>(before == 0)) << 2);
}

/** Moves the counts into the block's list, and leaves them zero. */
@inline
function closeBlock(blocks: Blocks, block: i32, counts: usize, end: usize): void {
  for (let entry = blocks.start(block); entry < end; entry += 4) {
    const bin = load<u32>(entry);
    store<u32>(entry, (load<u32>(counts + bin * 4) << 8) | bin);
    store<u32>(counts + bin * 4, 0);
  }
  store<usize>(blocks.starts + block * 4, end, 4);
}

/** Lists a block of at most 4×4 pixels, which one vector holds, a colour at a time. Returns the list's end. */
@inline
function listSmallBlock(corner: usize, stride: i32, width: i32, height: i32, end: usize): usize {
  let pixels = v128.load32_zero(corner);
  pixels = v128.load32_lane(corner + min(height - 1, 1) * stride, pixels, 1);
  pixels = v128.load32_lane(corner + min(height - 1, 2) * stride, pixels, 2);
  pixels = v128.load32_lane(corner + min(height - 1, 3) * stride, pixels, 3);
  let left = (((1 << width) - 1) * 0x1111) & ((1 << (height * 4)) - 1);
  do {
    const lane = ctz(left);
    const bin = <i32>load<u8>(corner + (lane >> 2) * stride + (lane & 3));
    const same = i8x16.bitmask(i8x16.eq(pixels, i8x16.splat(<i8>bin))) & left;
    store<u32>(end, (popcnt(same) << 8) | bin);
    end += 4;
    left ^= same;
  } while (left);
  return end;
}

export function finestBlocks(bins: Plane, columns: i32, rows: i32): Blocks {
  const blocks = createBlocks(columns, rows, bins.width * bins.height, null);
  const counts = allocateZeroed(256 * 4);
  const edges = allocate((columns + 1) * 4);
  for (let column = 0; column <= columns; column++) store<i32>(edges + column * 4, edge(column, columns, bins.width));
  const stride = bins.stride;
  let end = blocks.start(0);
  for (let row = 0, block = 0; row < rows; row++) {
    const top = edge(row, rows, bins.height);
    const height = edge(row + 1, rows, bins.height) - top;
    for (let column = 0; column < columns; column++, block++) {
      const left = load<i32>(edges + column * 4);
      const width = load<i32>(edges + column * 4, 4) - left;
      let line = bins.row(top) + left;
      if (width <= 4 && height <= 4) {
        end = listSmallBlock(line, stride, width, height, end);
        store<usize>(blocks.starts + block * 4, end, 4);
        continue;
      }
      for (let y = 0; y < height; y++, line += stride) {
        for (let x = 0; x < width; x++) end = addCount(counts, load<u8>(line + x), 1, end);
      }
      closeBlock(blocks, block, counts, end);
    }
  }
  return blocks;
}

/** Joins blocks two by two. */
export function coarserBlocks(finer: Blocks): Blocks {
  const entries = <i32>(finer.start(finer.columns * finer.rows) - finer.start(0)) / 4;
  const blocks = createBlocks(finer.columns / 2, finer.rows / 2, entries, finer);
  const counts = allocateZeroed(256 * 4);
  let end = blocks.start(0);
  for (let row = 0, block = 0; row < blocks.rows; row++) {
    for (let column = 0; column < blocks.columns; column++, block++) {
      for (let half = 0; half < 2; half++) {
        const pair = (row * 2 + half) * finer.columns + column * 2;
        for (let entry = finer.start(pair), last = finer.start(pair + 2); entry < last; entry += 4) {
          end = addCount(counts, load<u8>(entry), load<u32>(entry) >> 8, end);
        }
      }
      closeBlock(blocks, block, counts, end);
    }
  }
  return blocks;
}
