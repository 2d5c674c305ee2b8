import type { CascadeArrays } from '../../model/cascade.js';
import { MAX_STAGES, type StageArrays } from '../../model/stages.js';
import type { SampleTable } from '../../wasm/boosting.js';
import type { SceneSource } from '../../wasm/cascade-sampling.js';
import { WINDOW_LAYOUT } from '../../wasm/stages.js';
import { classifierSettings } from '../heads/classifier.js';
import { indicesWhere, sampleRanges, setClass, sharedFloats, streamOf } from '../heads/sample-table.js';
import { type CascadeRun } from './stages.js';

/** An estimate within this many degrees of the truth is a good one. */
const NEAR_DEGREES = 13;

export interface JudgeJob {
  source: SceneSource;
  backgrounds?: SceneSource;
  stages: StageArrays[];
  table: SampleTable;
}

/** Trains the two forests behind the confidence, on the last window of finished estimates. */
export async function trainJudges(
  run: CascadeRun,
  job: JudgeJob,
): Promise<Pick<CascadeArrays, 'faceJudge' | 'errorJudge'>> {
  const { samples, capacity, candidates } = run.settings;
  const stream = streamOf(MAX_STAGES + 1);
  const errors = sharedFloats(samples);
  await run.map('confidence: samples', sampleRanges(samples), (range) =>
    run.task('sampleJudges', { ...range, ...job, stream, errors }),
  );
  const judges = [
    { trees: 384, rows: indicesWhere(errors, () => true), approves: (error: number) => error >= 0 },
    {
      trees: 192,
      rows: indicesWhere(errors, (error) => error >= 0),
      approves: (error: number) => error <= NEAR_DEGREES,
    },
  ];
  const [faceJudge, errorJudge] = await run.map('confidence: forests', judges, ({ trees, rows, approves }, index) => {
    const table = { features: job.table.features, targets: sharedFloats(job.table.targets.length) };
    for (const row of rows) setClass(table, row, approves(errors[row]) ? 1 : -1);
    const settings = classifierSettings(trees * capacity, candidates);
    return run.task('boost', {
      table,
      rows,
      layout: WINDOW_LAYOUT,
      settings,
      seed: run.seed,
      stream: stream - 1 - index,
    });
  });
  return { faceJudge, errorJudge };
}
