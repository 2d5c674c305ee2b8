import type { Model, NumberArray } from './model.js';

/** Trees come in groups of this many, one for each byte of a vector. */
export const TREE_GROUP = 16;
export const MAX_DEPTH = 8;

/** Boosted oblivious trees; assembly/forest/forest.ts gives the layout. */
export interface ForestArrays {
  /** Trees, depth and outputs. */
  shape: Int32Array;
  firsts: Uint16Array;
  seconds: Uint16Array;
  thresholds: Int8Array;
  leaves: Int8Array;
  scales: Float32Array;
}

export function forestEntries(name: string, forest: ForestArrays): [string, NumberArray][] {
  return Object.entries(forest).map(([part, array]) => [`${name}.${part}`, array as NumberArray]);
}

/** Checks all but the feature indices, which are checked as the forest is loaded into an engine. */
export function readForest(model: Model, name: string, allowedOutputs: number[]): ForestArrays {
  const shape = model.array(`${name}.shape`, 'i32', 3);
  const [trees, depth, outputs] = shape;
  const shapeHolds = trees > 0 && trees % TREE_GROUP === 0 && depth >= 1 && depth <= MAX_DEPTH;
  model.check(shapeHolds && allowedOutputs.includes(outputs), `forest ${name} has the shape ${shape.join('×')}`);
  const scales = model.array(`${name}.scales`, 'f32', outputs);
  model.check(
    scales.every((scale) => Math.abs(scale) < 1e6),
    `forest ${name} has an impossible scale`,
  );
  return {
    shape,
    firsts: model.array(`${name}.firsts`, 'u16', trees * depth),
    seconds: model.array(`${name}.seconds`, 'u16', trees * depth),
    thresholds: model.array(`${name}.thresholds`, 'i8', trees * depth),
    leaves: model.array(`${name}.leaves`, 'i8', trees * 2 ** depth * outputs),
    scales,
  };
}
