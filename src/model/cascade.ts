import { forestEntries, readForest, type ForestArrays } from './forest.js';
import type { Model, NumberArray } from './model.js';
import { readStages, stageEntries, type StageArrays } from './stages.js';

/** A pose cascade; assembly/cascade/cascade.ts explains the parts. */
export interface CascadeArrays {
  stages: StageArrays[];
  judgedAfter: number;
  faceJudge: ForestArrays;
  errorJudge: ForestArrays;
}

export function cascadeArrays({
  stages,
  judgedAfter,
  faceJudge,
  errorJudge,
}: CascadeArrays): Record<string, NumberArray> {
  return Object.fromEntries([
    ...stageEntries(stages),
    ['judgedAfter', Int32Array.of(judgedAfter)],
    ...forestEntries('faceJudge', faceJudge),
    ...forestEntries('errorJudge', errorJudge),
  ]);
}

export function readCascade(model: Model): CascadeArrays {
  const stages = readStages(model);
  const [judgedAfter] = model.array('judgedAfter', 'i32', 1);
  model.check(judgedAfter >= 1 && judgedAfter <= stages.length, `it is judged after stage ${judgedAfter}`);
  return {
    stages,
    judgedAfter,
    faceJudge: readForest(model, 'faceJudge', [1]),
    errorJudge: readForest(model, 'errorJudge', [1]),
  };
}
