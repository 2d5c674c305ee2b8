// The search for a node's test and threshold (Valle et al. 2016, section 2.2), sixteen tests at a time.
import { allocate, allocateStruct, arenaMark, arenaRewind } from '../../arena';
import { CHANNELS } from '../../features/channels';
import { countsOf, momentsOf, weightedEntropy } from './gain';
import { POOL, Samples } from './samples';

const LANES = 16;
/** A histogram bin holds the u64 moments of each lane. */
const BIN_BYTES = LANES * 8;
/** A lane's bin is (difference − lowest) × scale, in this many fractional bits. So there are 32 bins at most. */
const SCALE_BITS = 11;

/** A patch goes left when the mean of rectangle `first` less that of `second` is below `threshold`. */
@unmanaged
export class Choice {
  entropy: f32;
  channel: i32;
  first: i32;
  second: i32;
  threshold: i32;
}

/** Sixteen candidate tests in one channel, and the node's patches as they see them. */
@unmanaged
class Block {
  /** For each lane, its second rectangle, counted from `secondStart`. */
  partners: v128;
  channel: i32;
  /** Lane `n` has the first rectangle `firstStart` + `n`. */
  firstStart: i32;
  secondStart: i32;
  count: i32;
  bins: i32;
  /** For each patch, a u64 and sixteen i16. */
  moments: usize;
  differences: usize;
  /** Sixteen i16 each. */
  lowest: usize;
  scales: usize;
  histogram: usize;
}

function drawTests(block: Block, samples: Samples): void {
  const random = samples.random;
  const groups = POOL / LANES;
  const firstGroup = random.below(groups);
  block.firstStart = firstGroup * LANES;
  block.secondStart = ((firstGroup + 1 + random.below(groups - 1)) % groups) * LANES;
  const bits = i64x2.replace_lane(i64x2.splat(random.bits()), 1, random.bits());
  block.partners = v128.and(bits, i8x16.splat(<i8>(LANES - 1)));
}

/** Spreads the bins evenly over the differences of eight lanes. */
@inline
function fitBins(block: Block, half: i32, lowest: v128, highest: v128): void {
  const ranges = i16x8.add(i16x8.sub(highest, lowest), i16x8.splat(1));
  const span = f32x4.splat(<f32>((block.bins << SCALE_BITS) - 1));
  const low = i32x4.trunc_sat_f32x4_s(f32x4.div(span, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(ranges))));
  const high = i32x4.trunc_sat_f32x4_s(f32x4.div(span, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(ranges))));
  v128.store(block.lowest + half * 16, lowest);
  v128.store(block.scales + half * 16, i16x8.narrow_i32x4_u(low, high));
}

function takeDifferences(block: Block, samples: Samples, patches: usize): void {
  const firsts = samples.meansOf(block.channel, 0) + block.firstStart;
  const seconds = samples.meansOf(block.channel, 0) + block.secondStart;
  const partners = block.partners;
  let leftLowest = i16x8.splat(255);
  let leftHighest = i16x8.splat(-255);
  let rightLowest = leftLowest;
  let rightHighest = leftHighest;
  let target = block.differences;
  for (const end = patches + block.count * 4; patches < end; patches += 4, target += 32) {
    const offset = load<i32>(patches) * POOL;
    const first = v128.load(firsts + offset);
    const second = i8x16.swizzle(v128.load(seconds + offset), partners);
    const left = i16x8.sub(i16x8.extend_low_i8x16_u(first), i16x8.extend_low_i8x16_u(second));
    const right = i16x8.sub(i16x8.extend_high_i8x16_u(first), i16x8.extend_high_i8x16_u(second));
    v128.store(target, left);
    v128.store(target, right, 16);
    leftLowest = i16x8.min_s(leftLowest, left);
    leftHighest = i16x8.max_s(leftHighest, left);
    rightLowest = i16x8.min_s(rightLowest, right);
    rightHighest = i16x8.max_s(rightHighest, right);
  }
  fitBins(block, 0, leftLowest, leftHighest);
  fitBins(block, 1, rightLowest, rightHighest);
}

/** Replaces each difference of eight lanes by its place in the histogram. */
function placeInBins(block: Block, half: i32): void {
  const lowest = v128.load(block.lowest + half * 16);
  const scales = v128.load(block.scales + half * 16);
  const lanes = i16x8.add(i16x8(0, 8, 16, 24, 32, 40, 48, 56), i16x8.splat(<i16>(half * 64)));
  const binBytes = i16x8.splat(<i16>BIN_BYTES);
  for (let at = block.differences + half * 16, end = at + block.count * 32; at < end; at += 32) {
    const bins = i16x8.shr_u(i16x8.mul(i16x8.sub(v128.load(at), lowest), scales), SCALE_BITS);
    v128.store(at, i16x8.add(i16x8.mul(bins, binBytes), lanes));
  }
}


@inline
function addToBin(bin: usize, moments: u64): void {
  store<u64>(bin, load<u64>(bin) + moments);
}


@inline
function addToFourBins(histogram: usize, places: u64, moments: u64): void {
  addToBin(histogram + <u16>places, moments);
  addToBin(histogram + ((<u32>places) >> 16), moments);
  addToBin(histogram + <u16>(places >> 32), moments);
  addToBin(histogram + <u32>(places >> 48), moments);
}

function fillHistogram(block: Block): void {
  const histogram = block.histogram;
  memory.fill(histogram, 0, block.bins * BIN_BYTES);
  let places = block.differences;
  for (let patch = block.moments, end = patch + block.count * 8; patch < end; patch += 8, places += 32) {
    const moments = load<u64>(patch);
    addToFourBins(histogram, load<u64>(places), moments);
    addToFourBins(histogram, load<u64>(places, 8), moments);
    addToFourBins(histogram, load<u64>(places, 16), moments);
    addToFourBins(histogram, load<u64>(places, 24), moments);
  }
}

/** Makes `choice` the lane's test, with the first `binsLeft` bins going left. */
function choose(block: Block, lane: i32, binsLeft: i32, entropy: f32, choice: Choice): void {
  const scale = <i32>load<u16>(block.scales + lane * 2);
  choice.entropy = entropy;
  choice.channel = block.channel;
  choice.first = block.firstStart + lane;
  choice.second = block.secondStart + load<u8>(changetype<usize>(block) + lane, offsetof<Block>('partners'));
  choice.threshold = <i32>load<i16>(block.lowest + lane * 2) + ((binsLeft << SCALE_BITS) + scale - 1) / scale;
}

/** Tries every threshold of the four lanes from `lane` on, and keeps any that beats `choice`. */
function scanThresholds(block: Block, lane: i32, total: u64, minLeaf: i32, choice: Choice): void {
  const totalLow = i32x4.splat(<i32>total);
  const totalHigh = i32x4.splat(<i32>(total >> 32));
  const fewest = i32x4.splat(minLeaf);
  let low = i32x4.splat(0);
  let high = low;
  for (let binsLeft = 1, bin = block.histogram + lane * 8; binsLeft < block.bins; binsLeft++, bin += BIN_BYTES) {
    low = i32x4.add(low, v128.shuffle<i32>(v128.load(bin), v128.load(bin, 16), 0, 2, 4, 6));
    high = i32x4.add(high, v128.shuffle<i32>(v128.load(bin), v128.load(bin, 16), 1, 3, 5, 7));
    const restLow = i32x4.sub(totalLow, low);
    const allowed = i32x4.ge_s(i32x4.min_s(countsOf(low), countsOf(restLow)), fewest);
    if (!v128.any_true(allowed)) continue;
    const entropies = f32x4.add(weightedEntropy(low, high), weightedEntropy(restLow, i32x4.sub(totalHigh, high)));
    let better = i32x4.bitmask(v128.and(allowed, f32x4.lt(entropies, f32x4.splat(choice.entropy))));
    for (; better; better &= better - 1) {
      // The differences are spent, so they make room to pick a lane from.
      v128.store(block.differences, entropies);
      const entropy = load<f32>(block.differences + ctz(better) * 4);
      if (entropy < choice.entropy) choose(block, lane + ctz(better), binsLeft, entropy, choice);
    }
  }
}

/**
 * Finds the test with the highest information gain that leaves `minLeaf` patches on both sides; false if none gains.
 * patches: `count` indices as i32, 4,095 at most. `tests` is rounded up to a multiple of 16.
 */
export function findSplit(
  samples: Samples,
  patches: usize,
  count: i32,
  tests: i32,
  thresholds: i32,
  minLeaf: i32,
  choice: Choice,
): bool {
  const mark = arenaMark();
  const block = allocateStruct<Block>();
  block.count = count;
  block.bins = thresholds + 1;
  block.moments = allocate(count * 8);
  block.differences = allocate(count * LANES * 2);
  block.lowest = allocate(LANES * 2);
  block.scales = allocate(LANES * 2);
  block.histogram = allocate(block.bins * BIN_BYTES);
  let total: u64 = 0;
  for (let index = 0; index < count; index++) {
    const moments = momentsOf(samples.yaw(load<i32>(patches + index * 4)));
    store<u64>(block.moments + index * 8, moments);
    total += moments;
  }
  const unsplit = f32x4.extract_lane(weightedEntropy(i32x4.splat(<i32>total), i32x4.splat(<i32>(total >> 32))), 0);
  choice.entropy = unsplit;

  // The blocks go through the channels in order, so that those of one channel find its means in the cache.
  const blocks = (tests + LANES - 1) / LANES;
  const firstChannel = samples.random.below(CHANNELS);
  for (let index = 0; index < blocks; index++) {
    block.channel = (firstChannel + (index * CHANNELS) / blocks) % CHANNELS;
    drawTests(block, samples);
    takeDifferences(block, samples, patches);
    placeInBins(block, 0);
    placeInBins(block, 1);
    fillHistogram(block);
    for (let lane = 0; lane < LANES; lane += 4) scanThresholds(block, lane, total, minLeaf, choice);
  }
  arenaRewind(mark);
  return choice.entropy < unsplit;
}
