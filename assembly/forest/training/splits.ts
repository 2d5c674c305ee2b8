import { allocate, allocateStruct } from '../../arena';
import { accumulate, Samples, squaredOutputs } from './samples';

/** Each pair of features is tried at the 15 thresholds between this many bins. */
const BINS: i32 = 16;
/** Pairs are scored this many at a time: they share each gradient's load, and hide each other's store latency. */
export const BATCH: i32 = 4;
const CHUNK: i32 = 1024;
const PROBE: i32 = 128;


@unmanaged
export class Split {
  pair: u32;
  threshold: i32;
  gain: f32;
}

/** Finds the best threshold of feature pairs for one level of an oblivious tree, on a run of the samples. */
@unmanaged
export class SplitSearch {
  samples: Samples;
  ridge: f32;
  start: i32;
  count: i32;
  nodes: i32;
  /** u32 [BATCH]: the pairs to score. */
  pairs: usize;
  /** i32 [BATCH][2]: where each pair's first bin starts, and log₂ of its bins' width. */
  ranges: usize;
  /** u16 [BATCH][CHUNK]: each sample's place in the histograms, in 16 bytes. */
  places: usize;
  /** Gradient sums [BATCH][node][bin]. */
  histograms: usize;
  gains: usize;
}

export function createSplitSearch(samples: Samples, depth: i32, ridge: f32): SplitSearch {
  const search = allocateStruct<SplitSearch>();
  search.samples = samples;
  search.ridge = ridge;
  search.pairs = allocate(BATCH * 4);
  search.ranges = allocate(BATCH * 8);
  search.places = allocate(BATCH * CHUNK * 2);
  search.histograms = allocate((BATCH * BINS * samples.vectorBytes) << (depth - 1));
  search.gains = allocate(BINS * 4);
  return search;
}

/** Spreads the bins over the bulk of the differences, as the first few samples show it. */
function chooseRange(first: usize, second: usize, count: i32, range: usize): void {
  let sum = 0;
  let squares = 0;
  for (let sample = 0; sample < count; sample++) {
    const difference = <i32>load<u8>(first + sample) - <i32>load<u8>(second + sample);
    sum += difference;
    squares += difference * difference;
  }
  count = max(count, 1);
  const mean = sum / count;
  const variance = squares / count - mean * mean;
  const shift = variance > 700 ? 3 : variance > 170 ? 2 : variance > 40 ? 1 : 0;
  store<i32>(range, min(max(mean - ((BINS / 2) << shift), -128), 127 - ((BINS - 1) << shift)));
  store<i32>(range, shift, 4);
}

function placeChunk(search: SplitSearch, slot: i32, start: i32, count: i32): void {
  const samples = search.samples;
  const pair = load<u32>(search.pairs + slot * 4);
  const first = samples.column(pair & 0xffff) + start;
  const second = samples.column(pair >> 16) + start;
  const range = search.ranges + slot * 8;
  if (start == search.start) chooseRange(first, second, min(count, PROBE), range);
  const low = i8x16.splat(<i8>load<i32>(range));
  const shift = load<i32>(range, 4);
  const widthShift = <i32>(samples.vectorBytes >> 5);
  const base = i16x8.splat(<i16>(slot * search.nodes * BINS));
  const nodes = samples.nodes + start;
  for (let at = 0, places = search.places + slot * CHUNK * 2; at < count; at += 16, places += 32) {
    const above = i8x16.sub_sat_s(i8x16.sub(v128.load(first + at), v128.load(second + at)), low);
    const bins = i8x16.min_u(i8x16.shr_u(i8x16.max_s(above, i8x16.splat(0)), shift), i8x16.splat(<i8>(BINS - 1)));
    const node = v128.load(nodes + at);
    const left = i16x8.add(i16x8.shl(i16x8.extend_low_i8x16_u(node), 4), i16x8.extend_low_i8x16_u(bins));
    const right = i16x8.add(i16x8.shl(i16x8.extend_high_i8x16_u(node), 4), i16x8.extend_high_i8x16_u(bins));
    v128.store(places, i16x8.shl(i16x8.add(left, base), widthShift));
    v128.store(places, i16x8.shl(i16x8.add(right, base), widthShift), 16);
  }
}


@inline
function fillHistograms(search: SplitSearch, start: i32, count: i32, wide: bool): void {
  const histograms = search.histograms;
  let gradient = search.samples.gradients + start * (wide ? 32 : 16);
  for (let place = search.places, end = place + count * 2; place < end; place += 2, gradient += wide ? 32 : 16) {
    const low = v128.load(gradient);
    const high = wide ? v128.load(gradient, 16) : low;
    accumulate(histograms + ((<usize>load<u16>(place)) << 4), low, high, wide);
    accumulate(histograms + ((<usize>load<u16>(place, CHUNK * 2)) << 4), low, high, wide);
    accumulate(histograms + ((<usize>load<u16>(place, CHUNK * 4)) << 4), low, high, wide);
    accumulate(histograms + ((<usize>load<u16>(place, CHUNK * 6)) << 4), low, high, wide);
  }
}


@inline
function leafGain(low: v128, high: v128, wide: bool, ridge: f32): f32 {
  return squaredOutputs(low, high, wide) / (f32x4.extract_lane(wide ? high : low, 3) + ridge);
}

/** Sums, over the nodes, what each threshold would gain (Friedman 2001). */
function scoreThresholds(search: SplitSearch, slot: i32): void {
  const bytes = search.samples.vectorBytes;
  const wide = bytes == 32;
  memory.fill(search.gains, 0, BINS * 4);
  for (let node = 0; node < search.nodes; node++) {
    const bins = search.histograms + (slot * search.nodes + node) * BINS * bytes;
    const total = bins + (BINS - 1) * bytes;
    for (let bin = bins; bin < total; bin += bytes) accumulate(bin + bytes, v128.load(bin), v128.load(bin, 16), wide);
    for (let bin = bins, gain = search.gains; bin < total; bin += bytes, gain += 4) {
      const low = v128.load(bin);
      const high = v128.load(bin, 16);
      const rest = leafGain(
        f32x4.sub(v128.load(total), low),
        f32x4.sub(v128.load(total, 16), high),
        wide,
        search.ridge,
      );
      store<f32>(gain, load<f32>(gain) + leafGain(low, high, wide, search.ridge) + rest);
    }
  }
}

/** Scores the batch in `search.pairs`, and replaces `best` by any better split. */
export function improveSplit(search: SplitSearch, best: Split): void {
  const bytes = search.samples.vectorBytes;
  memory.fill(search.histograms, 0, BATCH * search.nodes * BINS * bytes);
  for (let start = search.start, end = start + search.count; start < end; start += CHUNK) {
    const count = min(CHUNK, end - start);
    for (let slot = 0; slot < BATCH; slot++) placeChunk(search, slot, start, count);
    if (bytes == 32) fillHistograms(search, start, count, true);
    else fillHistograms(search, start, count, false);
  }
  for (let slot = 0; slot < BATCH; slot++) {
    scoreThresholds(search, slot);
    const range = search.ranges + slot * 8;
    for (let bin = 0; bin < BINS - 1; bin++) {
      const gain = load<f32>(search.gains + bin * 4);
      if (gain <= best.gain) continue;
      best.gain = gain;
      best.pair = load<u32>(search.pairs + slot * 4);
      best.threshold = load<i32>(range) + ((bin + 1) << load<i32>(range, 4)) - 1;
    }
  }
}
