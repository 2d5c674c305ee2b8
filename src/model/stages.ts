import { forestEntries, readForest, type ForestArrays } from './forest.js';
import type { Model, NumberArray } from './model.js';

export const MAX_STAGES = 32;
export const MAX_RANGES = 16;
/** A step is a turn alone, or also a shift and a growth. */
export const TURN_OUTPUTS = 3;
export const STEP_OUTPUTS = 6;

/** One forest for each range of the head's turn. */
export interface RangedForests {
  edges: number[];
  forests: ForestArrays[];
}

/** One stage of a cascade; see assembly/cascade/stage.ts. */
export interface StageArrays extends RangedForests {
  span: number;
}

export function rangedEntries(name: string, { edges, forests }: RangedForests): [string, NumberArray][] {
  return [
    [`${name}.edges`, Float32Array.from(edges)],
    ...forests.flatMap((forest, range) => forestEntries(`${name}.${range}`, forest)),
  ];
}

export function readRanged(model: Model, name: string, allowedOutputs: number[]): RangedForests {
  const edges = model.array(`${name}.edges`, 'f32');
  model.check(edges.length < MAX_RANGES, `${name} has ${edges.length} edges`);
  const forests = Array.from({ length: edges.length + 1 }, (_, range) =>
    readForest(model, `${name}.${range}`, allowedOutputs),
  );
  return { edges: [...edges], forests };
}

export function stageEntries(stages: StageArrays[]): [string, NumberArray][] {
  return [
    ['spans', Float32Array.from(stages, ({ span }) => span)],
    ...stages.flatMap((stage, index) => rangedEntries(`stage${index}`, stage)),
  ];
}

export function readStages(model: Model): StageArrays[] {
  const spans = model.array('spans', 'f32');
  model.check(spans.length >= 1 && spans.length <= MAX_STAGES, `it has ${spans.length} stages`);
  return Array.from(spans, (span, stage) => {
    model.check(span >= 0.5 && span <= 4, `stage ${stage} has a span of ${span}`);
    return { span, ...readRanged(model, `stage${stage}`, [TURN_OUTPUTS, STEP_OUTPUTS]) };
  });
}
