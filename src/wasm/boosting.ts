import { TREE_GROUP, type ForestArrays } from '../model/forest.js';
import type { Engine, Pointer } from './engine.js';
import type { ForestKernels } from './forest.js';
import { featureCount, type FeatureLayout } from './stages.js';

export interface BoostingKernels extends ForestKernels {
  createSamples(capacity: number, features: number, outputs: number): Pointer;
  appendSamples(samples: Pointer, rows: Pointer, targets: Pointer, count: number): void;
  createLayout(side: number, channels: number, grids: number, extras: number): Pointer;
  createBooster(
    forest: Pointer,
    samples: Pointer,
    layout: Pointer,
    classifies: boolean,
    knee: number,
    ridge: number,
    seed: number,
    stream: number,
  ): Pointer;
  growTree(booster: Pointer, tree: number, candidates: number, searched: number, rate: number): void;
  refitLeaves(booster: Pointer, rate: number, ridge: number, rounds: boolean): void;
  chooseScales(booster: Pointer, coarseness: number): void;
}

/** A sample's outputs, then zeros, then its weight. For two classes, see `setClass`. */
export const TARGET_LENGTH = 8;

export interface SampleTable {
  /** [sample][feature] */
  features: Uint8Array;
  /** [sample][TARGET_LENGTH] */
  targets: Float32Array;
}

export interface BoostingSettings {
  /** Rounded up to a multiple of 16. */
  trees: number;
  depth: number;
  /** 1 to 7. */
  outputs: number;
  /** Logistic loss on one output, in place of the Cauchy loss. */
  classifies: boolean;
  /** The residual beyond which a sample's pull fades. */
  knee: number;
  rate: number;
  /** The weight of zeros in each leaf as it is grown. */
  ridge: number;
  /** Feature pairs tried for each level of each tree, on `searched` samples. */
  candidates: number;
  searched: number;
  /** Sweeps that refit all leaves jointly, under `refitRidge`. */
  refits: number;
  refitRidge: number;
  /** A leaf's unit, in typical leaves. */
  coarseness: number;
}

export interface BoostingJob {
  table: SampleTable;
  /** Which of the table's samples to learn from, in random order. */
  rows: Uint32Array;
  layout: FeatureLayout;
  settings: BoostingSettings;
  seed: number;
  stream: number;
}

const BLOCK = 128;
const REFIT_RATE = 0.5;

function writeSamples(engine: Engine<BoostingKernels>, { table, rows, layout, settings }: BoostingJob): Pointer {
  const width = featureCount(layout);
  const samples = engine.kernels.createSamples(rows.length, width, settings.outputs);
  const features = engine.allocate(BLOCK * width);
  const targets = engine.allocate(BLOCK * TARGET_LENGTH * 4);
  const targetView = engine.view('f32', targets, BLOCK * TARGET_LENGTH);
  for (let start = 0; start < rows.length; start += BLOCK) {
    const block = rows.subarray(start, start + BLOCK);
    targetView.fill(0);
    block.forEach((row, index) => {
      engine.bytes.set(table.features.subarray(row * width, (row + 1) * width), features + index * width);
      const target = table.targets.subarray(row * TARGET_LENGTH, (row + 1) * TARGET_LENGTH);
      targetView.set(target.subarray(0, settings.outputs), index * TARGET_LENGTH);
      targetView[(index + 1) * TARGET_LENGTH - 1] = target[TARGET_LENGTH - 1];
    });
    engine.kernels.appendSamples(samples, features, targets, block.length);
  }
  return samples;
}

export function boostForest(engine: Engine<BoostingKernels>, job: BoostingJob): ForestArrays {
  const { kernels } = engine;
  const { layout, settings } = job;
  const { depth, outputs } = settings;
  const trees = Math.ceil(settings.trees / TREE_GROUP) * TREE_GROUP;
  const tests = trees * depth;
  const leafBytes = trees * 2 ** depth * outputs;
  return engine.scratch(() => {
    const arrays = [tests * 2, tests * 2, tests, leafBytes, outputs * 4].map((bytes) => engine.allocate(bytes));
    const booster = kernels.createBooster(
      kernels.createForest(trees, depth, outputs, ...arrays),
      writeSamples(engine, job),
      kernels.createLayout(layout.side, layout.channels, layout.grids, layout.extras),
      settings.classifies,
      settings.knee,
      settings.ridge,
      job.seed,
      job.stream,
    );
    for (let tree = 0; tree < trees; tree++)
      kernels.growTree(booster, tree, settings.candidates, settings.searched, settings.rate);
    for (let sweep = 0; sweep < settings.refits; sweep++)
      kernels.refitLeaves(booster, REFIT_RATE, settings.refitRidge, false);
    kernels.chooseScales(booster, settings.coarseness);
    // While some leaves are rounded, those after them can still make up for it.
    kernels.refitLeaves(booster, settings.refits > 0 ? REFIT_RATE : 0, settings.refitRidge, true);
    return {
      shape: Int32Array.of(trees, depth, outputs),
      firsts: engine.read('u16', arrays[0], tests),
      seconds: engine.read('u16', arrays[1], tests),
      thresholds: engine.read('i8', arrays[2], tests),
      leaves: engine.read('i8', arrays[3], leafBytes),
      scales: engine.read('f32', arrays[4], outputs),
    };
  });
}
