import * as sampling from '../../wasm/detector-sampling.js';
import { trainingEngine } from '../engine.js';

export * from '../heads/tasks.js';
export { minePhotos, tryDetector } from './photos.js';

export async function sampleFaces(job: sampling.FaceSampling): Promise<void> {
  sampling.sampleFaces(await trainingEngine(), job);
}

export async function traceRows(job: Parameters<typeof sampling.traceRows>[1]): Promise<Int32Array[]> {
  return sampling.traceRows(await trainingEngine(), job);
}
