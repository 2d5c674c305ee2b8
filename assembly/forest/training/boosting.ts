import { allocate, allocateStruct, allocateZeroed } from '../../arena';
import { Random } from '../../random';
import { descend, Forest } from '../forest';
import { applyLogistic, applyRobust } from './loss';
import { featurePair, Layout, proposePair, varyPair } from './proposals';
import { accumulate, Samples } from './samples';
import { BATCH, createSplitSearch, improveSplit, Split, SplitSearch } from './splits';

/** Newton steps on nearly pure leaves overshoot. */
const MAX_LOGIT_STEP: f32 = 3;

/** Gradient boosting of a forest's trees, then a joint refit of their leaves, then their rounding to bytes. */
@unmanaged
export class Booster {
  forest: Forest;
  samples: Samples;
  layout: Layout;
  random: Random;
  search: SplitSearch;
  best: Split;
  classifies: bool;
  knee: f32;
  /** The leaves before rounding: [tree][leaf], each as wide as a residual. */
  values: usize;
  /** [tree][leaf] f32: the share of the loss's weight that each leaf holds. */
  shares: usize;
  /** [leaf]: gradient sums, then the steps made from them. */
  steps: usize;
}

/** `ridge` is the weight of zeros that every leaf starts with. */
export function createBooster(
  forest: Forest,
  samples: Samples,
  layout: Layout,
  classifies: bool,
  knee: f32,
  ridge: f32,
  seed: u32,
  stream: u32,
): Booster {
  const booster = allocateStruct<Booster>();
  booster.forest = forest;
  booster.samples = samples;
  booster.layout = layout;
  booster.random = Random.create(seed, stream);
  booster.search = createSplitSearch(samples, forest.depth, ridge);
  booster.best = allocateStruct<Split>();
  booster.classifies = classifies;
  booster.knee = knee;
  booster.values = allocateZeroed((forest.trees * samples.vectorBytes) << forest.depth);
  booster.shares = allocate((forest.trees * 4) << forest.depth);
  booster.steps = allocateZeroed(samples.vectorBytes << forest.depth);
  applySteps(booster);
  return booster;
}

function applySteps(booster: Booster): void {
  if (booster.classifies) applyLogistic(booster.samples, booster.steps);
  else applyRobust(booster.samples, booster.steps, booster.knee);
}

/** Moves every sample one level down a tree. */
function route(booster: Booster, tree: i32, level: i32): void {
  const forest = booster.forest;
  const samples = booster.samples;
  const test = forest.testIndex(tree, level);
  const first = samples.column(load<u16>(forest.firsts + test * 2));
  const second = samples.column(load<u16>(forest.seconds + test * 2));
  const threshold = v128.load8_splat(forest.thresholds + test);
  const nodes = samples.nodes;
  for (let at = 0, count = samples.count; at < count; at += 16) {
    v128.store(nodes + at, descend(v128.load(nodes + at), v128.load(first + at), v128.load(second + at), threshold));
  }
}

function sumGradientsByLeaf(booster: Booster): void {
  const samples = booster.samples;
  const bytes = samples.vectorBytes;
  const sums = booster.steps;
  memory.fill(sums, 0, bytes << booster.forest.depth);
  for (let node = samples.nodes, end = node + samples.count, at = samples.gradients; node < end; node++, at += bytes) {
    accumulate(sums + <usize>load<u8>(node) * bytes, v128.load(at), v128.load(at, 16), bytes == 32);
  }
}

/** Moves the leaves that the samples are in by `rate` times a Newton step, and with `rounds` onto whole bytes. */
function stepLeaves(booster: Booster, tree: i32, rate: f32, ridge: f32, rounds: bool): void {
  const forest = booster.forest;
  const bytes = booster.samples.vectorBytes;
  const limit = booster.classifies ? MAX_LOGIT_STEP : f32.MAX_VALUE;
  sumGradientsByLeaf(booster);
  for (let leaf = 0; leaf < 1 << forest.depth; leaf++) {
    const index = (tree << forest.depth) + leaf;
    const step = booster.steps + leaf * bytes;
    const weight = load<f32>(step + bytes - 4);
    store<f32>(step + bytes - 4, 0);
    store<f32>(booster.shares + index * 4, weight);
    for (let output = 0; output < forest.outputs; output++) {
      const at = booster.values + index * bytes + output * 4;
      const value = load<f32>(at);
      const newton = (load<f32>(step + output * 4) - ridge * value) / (weight + ridge);
      let moved = value + rate * min(max(newton, -limit), limit);
      if (rounds) {
        const scale = load<f32>(forest.scales + output * 4);
        const units = min<f32>(max<f32>(nearest(moved / scale), -127), 127);
        store<i8>(forest.leaves + index * forest.outputs + output, <i8>units);
        moved = units * scale;
      }
      store<f32>(at, moved);
      store<f32>(step + output * 4, moved - value);
    }
  }
  applySteps(booster);
}

/** A third of the candidates vary earlier trees' tests, a third are new, and the rest climb from the best so far. */
function nextCandidate(booster: Booster, tree: i32, progress: f32): u32 {
  const forest = booster.forest;
  const random = booster.random;
  if (progress > 0.7) return varyPair(booster.layout, booster.best.pair, random);
  if (tree < 8 || random.chance(0.6)) return proposePair(booster.layout, random);
  const test = forest.testIndex(random.below(tree), random.below(forest.depth));
  return varyPair(
    booster.layout,
    featurePair(load<u16>(forest.firsts + test * 2), load<u16>(forest.seconds + test * 2)),
    random,
  );
}

/** Chooses each level's test among `candidates` pairs on `searched` samples, then fits the leaves on all samples. */
export function growTree(booster: Booster, tree: i32, candidates: i32, searched: i32, rate: f32): void {
  const forest = booster.forest;
  const samples = booster.samples;
  const search = booster.search;
  const best = booster.best;
  memory.fill(samples.nodes, 0, samples.pitch);
  search.count = min(searched, samples.count);
  for (let level = 0; level < forest.depth; level++) {
    search.start = booster.random.below(samples.count - search.count + 1) & ~15;
    search.nodes = 1 << level;
    best.gain = -1;
    for (let tried = 0; tried < candidates; tried += BATCH) {
      for (let slot = 0; slot < BATCH; slot++) {
        store<u32>(search.pairs + slot * 4, nextCandidate(booster, tree, <f32>tried / <f32>candidates));
      }
      improveSplit(search, best);
    }
    const test = forest.testIndex(tree, level);
    store<u16>(forest.firsts + test * 2, <u16>best.pair);
    store<u16>(forest.seconds + test * 2, <u16>(best.pair >> 16));
    store<i8>(forest.thresholds + test, <i8>best.threshold);
    route(booster, tree, level);
  }
  stepLeaves(booster, tree, rate, search.ridge, false);
}

/** One sweep of ridge regression over all leaves at once, a tree at a time (Ren et al. 2015, Global Refinement). */
export function refitLeaves(booster: Booster, rate: f32, ridge: f32, rounds: bool): void {
  for (let tree = 0; tree < booster.forest.trees; tree++) {
    memory.fill(booster.samples.nodes, 0, booster.samples.pitch);
    for (let level = 0; level < booster.forest.depth; level++) route(booster, tree, level);
    stepLeaves(booster, tree, rate, ridge, rounds);
  }
}

/** Sets each output's unit to `coarseness` times its typical leaf. Coarser leaves compress better. */
export function chooseScales(booster: Booster, coarseness: f32): void {
  const forest = booster.forest;
  for (let output = 0; output < forest.outputs; output++) {
    let magnitudes: f64 = 0;
    let weights: f64 = 1e-9;
    let largest: f32 = 1e-6;
    for (let leaf = 0; leaf < forest.trees << forest.depth; leaf++) {
      const magnitude = abs(load<f32>(booster.values + leaf * booster.samples.vectorBytes + output * 4));
      const share = load<f32>(booster.shares + leaf * 4);
      magnitudes += share * magnitude;
      weights += share;
      largest = max(largest, magnitude);
    }
    store<f32>(forest.scales + output * 4, max<f32>(coarseness * <f32>(magnitudes / weights), largest / 127));
  }
}
