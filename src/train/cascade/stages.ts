import type { StageArrays } from '../../model/stages.js';
import type { SampleTable } from '../../wasm/boosting.js';
import type { SceneSource, TileResult } from '../../wasm/cascade-sampling.js';
import type { HeadTiles } from '../../wasm/head-tiles.js';
import { STAGE_LAYOUT } from '../../wasm/stages.js';
import { rowsByRange } from '../heads/ranges.js';
import { sampleRanges, sharedFloats, streamOf } from '../heads/sample-table.js';
import { scorePose } from '../../evaluate/pose.js';
import { chunksOf, type TrainingRun } from '../run.js';
import type { CascadeSettings, StagePlan } from './settings.js';
import type * as tasks from './worker.js';

export type CascadeRun = TrainingRun<CascadeSettings, typeof tasks>;

export interface StageJob {
  name: string;
  source: SceneSource;
  earlier: StageArrays[];
  plan: StagePlan;
  table: SampleTable;
  samples: number;
}

/** Draws new scenes, runs the earlier stages on them, and boosts one forest for each range of turns. */
export async function trainStage(
  run: CascadeRun,
  { name, source, earlier, plan, table, samples }: StageJob,
): Promise<StageArrays> {
  const { span, noise, boosting } = plan;
  const stream = streamOf(earlier.length + 1);
  const turns = sharedFloats(samples);
  await run.map(`${name}: samples`, sampleRanges(samples), (range) =>
    run.task('sampleStage', { ...range, source, stages: earlier, table, stream, span, noise, turns }),
  );
  // Every head is frontal before the first stage.
  const edges = earlier.length === 0 ? [] : run.settings.edges;
  const forests = await run.map(`${name}: forests`, rowsByRange([...turns.keys()], turns, edges), (rows, range) =>
    run.task('boost', {
      table,
      rows: Uint32Array.from(rows),
      layout: STAGE_LAYOUT,
      settings: boosting,
      seed: run.seed,
      stream: stream - 1 - range,
    }),
  );
  return { span, edges, forests };
}

export async function reportValidation(
  run: CascadeRun,
  name: string,
  tiles: HeadTiles,
  held: number[],
  stages: StageArrays[],
): Promise<void> {
  if (held.length === 0) return;
  const chunks = await run.map(`${name}: validation`, chunksOf(held, 512), (indices) =>
    run.task('estimateTiles', { tiles, indices, stages }),
  );
  const { yaw, pitch, roll, geodesic } = scorePose(chunks.flat() satisfies TileResult[]);
  const errors = Object.entries({ yaw, pitch, roll, geodesic }).map(
    ([measure, error]) => `${measure} ${error?.toFixed(2)}°`,
  );
  run.report(`${name}: error on ${held.length} held-out faces: ${errors.join(', ')}`);
}
