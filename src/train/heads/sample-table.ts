import { TARGET_LENGTH, type SampleTable } from '../../wasm/boosting.js';
import { sharedBytes } from '../run.js';

/** Small enough for a smooth progress bar, large enough that sending the stages to a worker costs little. */
const CHUNK = 4096;

/** Random streams from here on belong to one step of training. */
export const streamOf = (step: number): number => step * 2 ** 24;

export function sharedFloats(length: number): Float32Array {
  return new Float32Array(new SharedArrayBuffer(length * 4));
}

export function createSampleTable(samples: number, features: number): SampleTable {
  return { features: sharedBytes(samples * features), targets: sharedFloats(samples * TARGET_LENGTH) };
}

export function sampleRanges(samples: number): { start: number; end: number }[] {
  return Array.from({ length: Math.ceil(samples / CHUNK) }, (_, chunk) => ({
    start: chunk * CHUNK,
    end: Math.min((chunk + 1) * CHUNK, samples),
  }));
}

export function indicesWhere(values: Float32Array, keep: (value: number) => boolean): Uint32Array {
  return Uint32Array.from(values.keys()).filter((index) => keep(values[index]));
}

/** For a two-class forest: the sign of `weight` is the class, and the forest adds to the log-odds `known`. */
export function setClass({ targets }: SampleTable, sample: number, weight: number, known = 0): void {
  const target = targets.subarray(sample * TARGET_LENGTH, (sample + 1) * TARGET_LENGTH).fill(0);
  [target[0], target[TARGET_LENGTH - 1]] = [-known, weight];
}
