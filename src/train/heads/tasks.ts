// The tasks that the cascade's and the detector's trainers share.
import type { ForestArrays } from '../../model/forest.js';
import { boostForest, type BoostingJob } from '../../wasm/boosting.js';
import { trainingEngine } from '../engine.js';

export { cutTiles } from './cut-tiles.js';

export async function boost(job: BoostingJob): Promise<ForestArrays> {
  return boostForest(await trainingEngine(), job);
}
