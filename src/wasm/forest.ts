import type { ForestArrays } from '../model/forest.js';
import type { Model } from '../model/model.js';
import type { Engine, Pointer } from './engine.js';

export interface ForestKernels {
  createForest(trees: number, depth: number, outputs: number, ...arrays: Pointer[]): Pointer;
  highestFeature(forest: Pointer): number;
}

/** Where a loaded forest's tests may read, and the model to blame if they read further. */
export interface FeatureBound {
  features: number;
  model: Model;
}

export function writeForest(engine: Engine<ForestKernels>, arrays: ForestArrays, bound?: FeatureBound): Pointer {
  const { shape, firsts, seconds, thresholds, leaves, scales } = arrays;
  const pointers = [firsts, seconds, thresholds, leaves, scales].map((array) => engine.write(array));
  const forest = engine.kernels.createForest(shape[0], shape[1], shape[2], ...pointers);
  bound?.model.check(engine.kernels.highestFeature(forest) < bound.features, 'a test reads past the features');
  return forest;
}
