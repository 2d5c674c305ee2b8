import * as sampling from '../../wasm/cascade-sampling.js';
import { trainingEngine } from '../engine.js';

export * from '../heads/tasks.js';

export async function sampleStage(job: sampling.StageSampling): Promise<void> {
  sampling.sampleStage(await trainingEngine(), job);
}

export async function sampleJudges(job: sampling.JudgeSampling): Promise<void> {
  sampling.sampleJudges(await trainingEngine(), job);
}

export async function estimateTiles(job: Parameters<typeof sampling.estimateTiles>[1]): Promise<sampling.TileResult[]> {
  return sampling.estimateTiles(await trainingEngine(), job);
}
