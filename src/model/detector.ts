import { forestEntries, readForest, TREE_GROUP, type ForestArrays } from './forest.js';
import type { Model, NumberArray } from './model.js';
import { rangedEntries, readRanged, readStages, stageEntries, type RangedForests, type StageArrays } from './stages.js';

export const SCAN_DEPTH = 4;

/** See `Scanner` in assembly/detector/scan.ts. */
export interface ScanArrays {
  forest: ForestArrays;
  floors: Int16Array;
  headPixels: number;
}

/** See assembly/detector/verify.ts. */
export interface Gate extends RangedForests {
  floor: number;
}

export interface DetectorArrays {
  scan: ScanArrays;
  stages: StageArrays[];
  /** One for each stage, and one after them. In training, only the first few. */
  gates: Gate[];
  /** The gates' sum that counts as a confidence of one half. */
  threshold: number;
}

/** A gate shares its stage's window. The last has none, and looks closer. */
export function gateSpan(stages: StageArrays[], gate: number): number {
  return Math.fround(stages[gate]?.span ?? 1.45);
}

export function detectorArrays({ scan, stages, gates, threshold }: DetectorArrays): Record<string, NumberArray> {
  return Object.fromEntries([
    ...forestEntries('scan', scan.forest),
    ['scan.floors', scan.floors],
    ['scan.headPixels', Int32Array.of(scan.headPixels)],
    ...stageEntries(stages),
    ...gates.flatMap((gate, index) => rangedEntries(`gate${index}`, gate)),
    ['floors', Float32Array.from(gates, ({ floor }) => floor)],
    ['threshold', Float32Array.of(threshold)],
  ]);
}

export function readDetector(model: Model): DetectorArrays {
  const forest = readForest(model, 'scan', [1]);
  model.check(forest.shape[1] === SCAN_DEPTH, `its scanning trees are ${forest.shape[1]} deep`);
  const [headPixels] = model.array('scan.headPixels', 'i32', 1);
  model.check(headPixels >= 16 && headPixels <= 40, `it scans for heads of ${headPixels} pixels`);
  const scan = { forest, floors: model.array('scan.floors', 'i16', forest.shape[0] / TREE_GROUP), headPixels };
  const stages = readStages(model);
  const floors = model.array('floors', 'f32', stages.length + 1);
  const [threshold] = model.array('threshold', 'f32', 1);
  model.check(Number.isFinite(threshold), `its threshold is ${threshold}`);
  const gates = Array.from(floors, (floor, gate) => ({ ...readRanged(model, `gate${gate}`, [1]), floor }));
  return { scan, stages, gates, threshold };
}
