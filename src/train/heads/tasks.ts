// The tasks that the cascade's and the detector's trainers share.
import type { ForestArrays } from '../../model/forest.js';
import { boostForest, type BoostingJob } from '../../wasm/boosting.js';
import { replyWith, type Reply } from '../../worker-reply.js';
import { trainingEngine } from '../engine.js';
import { cutPhotos, type TileJob } from './cut-tiles.js';

export function cutTiles(job: TileJob): Promise<Reply<void>> {
  return replyWith(() => cutPhotos(job));
}

export async function boost(job: BoostingJob): Promise<ForestArrays> {
  return boostForest(await trainingEngine(), job);
}
