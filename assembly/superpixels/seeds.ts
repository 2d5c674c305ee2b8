// SEEDS (Van den Bergh et al. 2012): from a regular grid, superpixels trade blocks, then ever smaller blocks, then
// pixels along their boundaries, whenever that makes their colour histograms purer.
import { allocate, allocateStruct, allocateZeroed, arenaMark, arenaRewind } from '../arena';
import { Colour } from '../features/colour';
import { scaleBytes } from '../features/hsv';
import { zipLow64 } from '../features/lanes';
import { createPlane, Plane } from '../image/plane';
import { Blocks, coarserBlocks, edge, finestBlocks } from './blocks';
import { boundaries, createLabels, Labels } from './labels';

// A neighbourhood is 16 bits, 4×4 cells row by row, with the first cell of a boundary pair at bit 5.
const THREE_BY_THREE = 0x777;
const AROUND_ACROSS = 0xf9f;
const AROUND_DOWN = 0x7557;


@unmanaged
class Seeds {
  bins: Plane;
  /** For each superpixel, `histogramBytes` of i32: its size, then its count of each colour. */
  histograms: usize;
  histogramBytes: i32;
  /** For each 3×3 neighbourhood of a superpixel's cells, whether the middle one may leave. */
  mayLeave: usize;
  /** For each number of like neighbours, the boundary prior as f32. */
  priors: usize;


  @inline
  histogram(label: u32): usize {
    return this.histograms + label * this.histogramBytes;
  }
}

/** Each pixel's colour, with `levels` steps in each channel. */
function quantise(colour: Colour, levels: i32): Plane {
  const bins = createPlane(colour.first.width, colour.first.height);
  const factor = i16x8.splat(<i16>levels);
  for (let at = 0, end = bins.stride * bins.height; at < end; at += 16) {
    let bin = scaleBytes(v128.load(colour.first.data + at), factor);
    bin = i16x8.add(i16x8.mul(bin, factor), scaleBytes(v128.load(colour.second.data + at), factor));
    bin = i16x8.add(i16x8.mul(bin, factor), scaleBytes(v128.load(colour.third.data + at), factor));
    v128.store(bins.data + at, bin);
  }
  return bins;
}

/** A cell may leave if its like side neighbours exist, and stay joined to each other through the corners. */
function leavingTable(): usize {
  const table = allocate(THREE_BY_THREE + 1);
  for (let cells = 0; cells <= THREE_BY_THREE; cells++) {
    const north = (cells >> 1) & 1,
      west = (cells >> 4) & 1,
      east = (cells >> 6) & 1,
      south = (cells >> 9) & 1;
    const upperJoins = (north & west & cells) + (north & east & (cells >> 2));
    const lowerJoins = (south & west & (cells >> 8)) + (south & east & (cells >> 10));
    store<bool>(table + cells, north + west + east + south - upperJoins - lowerJoins == 1);
  }
  return table;
}


@inline
function twoRows(cell: usize, pitch: i32): v128 {
  return zipLow64(v128.load(cell - 2), v128.load(cell + pitch - 2));
}


@inline
function cellsOf(label: u32, upper: v128, lower: v128): i32 {
  const wanted = i16x8.splat(<i16>label);
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.eq(upper, wanted), i16x8.eq(lower, wanted)));
}


@inline
function mayLeave(table: usize, cells: i32): i32 {
  return load<u8>(table + (cells & THREE_BY_THREE));
}


@inline
function addPixels(histogram: usize, bin: u32, pixels: i32): void {
  store<i32>(histogram, load<i32>(histogram) + pixels);
  store<i32>(histogram + bin * 4, load<i32>(histogram + bin * 4, 4) + pixels, 4);
}


@inline
function countOf(histogram: usize, bin: u32): i32 {
  return load<i32>(histogram + bin * 4, 4);
}

function addBlock(histogram: usize, blocks: Blocks, block: i32, sign: i32): void {
  for (let entry = blocks.start(block), end = blocks.start(block + 1); entry < end; entry += 4) {
    addPixels(histogram, load<u8>(entry), sign * (load<i32>(entry) >>> 8));
  }
}

/** Moves a block if its histogram intersects the other superpixel's more than the rest of its own. */
function offerBlock(blocks: Blocks, block: i32, own: usize, other: usize): bool {
  const start = blocks.start(block);
  const end = blocks.start(block + 1);
  let size: i64 = 0;
  for (let entry = start; entry < end; entry += 4) size += load<u32>(entry) >> 8;
  const restSize = <i64>load<i32>(own) - size;
  const otherSize = <i64>load<i32>(other);
  let withRest: i64 = 0;
  let withOther: i64 = 0;
  for (let entry = start; entry < end; entry += 4) {
    const bin = load<u8>(entry);
    const pixels = <i64>(load<u32>(entry) >> 8);
    withRest += min(pixels * restSize, (countOf(own, bin) - pixels) * size);
    withOther += min(pixels * otherSize, countOf(other, bin) * size);
  }
  if (<f64>withOther * <f64>restSize <= <f64>withRest * <f64>otherSize) return false;
  addBlock(own, blocks, block, -1);
  addBlock(other, blocks, block, 1);
  return true;
}

/** Block-level updates, on every pair of blocks side by side or, with `down`, one above the other. */
function updateBlocks(seeds: Seeds, blocks: Blocks, labels: Labels, down: i32): void {
  const pitch = labels.pitch;
  const step = down ? pitch : 2;
  const pairs = labels.width - 1 + down;
  for (let y = 0; y < labels.height - down; y++) {
    for (let first = 0; first < pairs; first += 16) {
      let found = boundaries(labels.at(first, y), step) & ((1 << min(pairs - first, 16)) - 1);
      for (; found; found &= found - 1) {
        const x = first + ctz(found);
        const cell = labels.at(x, y);
        const near = <u32>load<u16>(cell),
          far = <u32>load<u16>(cell + step);
        if (near == far) continue;
        const upper = twoRows(cell - pitch, pitch),
          lower = twoRows(cell + pitch, pitch);
        const nearColours = seeds.histogram(near),
          farColours = seeds.histogram(far);
        const block = y * labels.width + x;
        if (
          mayLeave(seeds.mayLeave, cellsOf(near, upper, lower)) &&
          offerBlock(blocks, block, nearColours, farColours)
        ) {
          store<u16>(cell, far);
        } else if (
          mayLeave(seeds.mayLeave, cellsOf(far, upper, lower) >> (down ? 4 : 1)) &&
          offerBlock(blocks, block + (down ? labels.width : 1), farColours, nearColours)
        ) {
          store<u16>(cell + step, near);
        }
      }
    }
  }
}

/**
 * Pixel-level updates. A pixel joins the superpixel where its colour's count × the prior / size² is larger.
 * Where both pixels of a pair would move, `farFirst` says which does.
 */
@inline
function updatePixels(seeds: Seeds, labels: Labels, down: i32, farFirst: i32): void {
  const pitch = labels.pitch;
  const step = down ? pitch : 2;
  const pixelStep = down ? seeds.bins.stride : 1;
  const around = down ? AROUND_DOWN : AROUND_ACROSS;
  const pairs = labels.width - 1 + down;
  const table = seeds.mayLeave;
  const priors = seeds.priors;
  for (let y = 0; y < labels.height - down; y++) {
    const row = labels.at(0, y);
    const pixels = seeds.bins.row(y);
    for (let first = 0; first < pairs; first += 64) {
      const cells = row + first * 2;
      let found = <u64>(<u32>(boundaries(cells, step) | (boundaries(cells + 32, step) << 16)));
      found |= (<u64>(<u32>(boundaries(cells + 64, step) | (boundaries(cells + 96, step) << 16)))) << 32;
      found &= (<u64>-1) >> max(64 - pairs + first, 0);
      for (; found; found &= found - 1) {
        const x = first + <i32>ctz(found);
        const cell = row + x * 2;
        const near = <u32>load<u16>(cell),
          far = <u32>load<u16>(cell + step);
        const upper = twoRows(cell - pitch, pitch),
          lower = twoRows(cell + pitch, pitch);
        const nearCells = cellsOf(near, upper, lower),
          farCells = cellsOf(far, upper, lower);
        const nearColours = seeds.histogram(near),
          farColours = seeds.histogram(far);
        const nearSize = <f32>load<i32>(nearColours),
          farSize = <f32>load<i32>(farColours);
        const nearPull = load<f32>(priors + popcnt(nearCells & around) * 4) * (farSize * farSize);
        const farPull = load<f32>(priors + popcnt(farCells & around) * 4) * (nearSize * nearSize);
        const nearBin = <u32>load<u8>(pixels + x),
          farBin = <u32>load<u8>(pixels + x + pixelStep);
        const nearMoves =
          mayLeave(table, nearCells) &
          i32(<f32>countOf(farColours, nearBin) * farPull > <f32>countOf(nearColours, nearBin) * nearPull);
        const farMoves =
          mayLeave(table, farCells >> (down ? 4 : 1)) &
          i32(<f32>countOf(nearColours, farBin) * nearPull > <f32>countOf(farColours, farBin) * farPull);
        if (!(nearMoves | farMoves)) continue;
        const movesFar = farMoves & (farFirst | (nearMoves ^ 1));
        const bin = select<u32>(farBin, nearBin, movesFar);
        addPixels(nearColours, bin, movesFar * 2 - 1);
        addPixels(farColours, bin, 1 - movesFar * 2);
        store<u16>(cell + (step & -movesFar), select<u32>(near, far, movesFar));
      }
    }
  }
}

function updatePixelsAcross(seeds: Seeds, labels: Labels, farFirst: i32): void {
  updatePixels(seeds, labels, 0, farFirst);
}

function updatePixelsDown(seeds: Seeds, labels: Labels, farFirst: i32): void {
  updatePixels(seeds, labels, 1, farFirst);
}

/** Gives each cell of `fine` the label of the cell of `coarse` that holds it. */
function inherit(coarse: Labels, fine: Labels): void {
  const parents = allocate(fine.width * 4);
  for (let column = 0, x = 0; column < coarse.width; column++) {
    for (const end = edge(column + 1, coarse.width, fine.width); x < end; x++) store<i32>(parents + x * 4, column * 2);
  }
  for (let row = 0, y = 0; row < coarse.height; row++) {
    const source = coarse.at(0, row);
    const first = fine.at(0, y++);
    for (let x = 0; x < fine.width; x++) store<u16>(first + x * 2, load<u16>(source + load<i32>(parents + x * 4)));
    for (const end = edge(row + 1, coarse.height, fine.height); y < end; y++)
      memory.copy(fine.at(0, y), first, fine.width * 2);
  }
}

function createSeeds(colour: Colour, count: i32, binsPerChannel: i32, prior: i32): Seeds {
  const seeds = allocateStruct<Seeds>();
  seeds.bins = quantise(colour, binsPerChannel);
  seeds.histogramBytes = (binsPerChannel * binsPerChannel * binsPerChannel + 1) * 4;
  seeds.histograms = allocateZeroed(count * seeds.histogramBytes);
  seeds.mayLeave = leavingTable();
  seeds.priors = allocate(16 * 4);
  for (let neighbours = 0; neighbours < 16; neighbours++)
    store<f32>(seeds.priors + neighbours * 4, <f32>(neighbours ** prior));
  return seeds;
}

/**
 * Cuts the image into at most `wanted` superpixels, each of them 4-connected.
 * `levels` counts the block sizes, with the superpixels' own; blocks that would be under a pixel are left out.
 */
export function seedsSuperpixels(
  colour: Colour,
  wanted: i32,
  levels: i32,
  iterations: i32,
  binsPerChannel: i32,
  prior: i32,
): Labels {
  const width = colour.first.width;
  const height = colour.first.height;
  const columns = min(max(<i32>nearest(sqrt((<f64>wanted * width) / height)), 1), min(width, wanted));
  const rows = min(wanted / columns, height);
  const result = createLabels(width, height, columns * rows);
  const mark = arenaMark();
  const seeds = createSeeds(colour, result.count, binsPerChannel, prior);

  let halvings = levels - 1;
  while (columns << halvings > width || rows << halvings > height) halvings--;
  let blocks = finestBlocks(seeds.bins, columns << halvings, rows << halvings);
  while (blocks.columns > columns) blocks = coarserBlocks(blocks);
  let labels = createLabels(columns, rows, result.count);
  for (let label = 0; label < result.count; label++) {
    store<u16>(labels.at(label % columns, label / columns), label);
    addBlock(seeds.histogram(label), blocks, label, 1);
  }

  while (blocks.finer) {
    blocks = changetype<Blocks>(blocks.finer);
    const finer = createLabels(blocks.columns, blocks.rows, result.count);
    inherit(labels, finer);
    labels = finer;
    updateBlocks(seeds, blocks, labels, 0);
    updateBlocks(seeds, blocks, labels, 1);
  }
  inherit(labels, result);
  for (let iteration = 0; iteration < iterations; iteration++) {
    updatePixelsAcross(seeds, result, iteration & 1);
    updatePixelsDown(seeds, result, iteration & 1);
  }
  arenaRewind(mark);
  return result;
}
