import { createHeadPose, type Box, type Estimator } from 'headpose-forest';
import type { Mask } from 'headpose-forest/segmentation';

/** What the page shows of any method's result. */
export interface ShownFace {
  box: Box;
  yaw: number;
  pitch?: number;
  roll?: number;
  confidence: number;
  distribution?: ArrayLike<number>;
  votes?: ArrayLike<number>;
  mask?: Mask;
}

const LOADERS = {
  cascade: createHeadPose,
  'patch-forest': async () => (await import('headpose-forest/patch-forest')).createPatchForest(),
  segmentation: async () => (await import('headpose-forest/segmentation')).createSegmenter(),
};

export type Method = keyof typeof LOADERS;

const loaded = new Map<Method, Estimator<ShownFace>>();

/** A method is downloaded when it is first chosen. */
export async function estimatorOf(method: Method): Promise<Estimator<ShownFace>> {
  const estimator = loaded.get(method) ?? (await LOADERS[method]());
  loaded.set(method, estimator);
  return estimator;
}
