import type { Detection, Estimator } from '../estimator/estimator.js';
import type { EstimatorOptions } from '../estimator/load.js';

type Create = (
  options: EstimatorOptions,
) => Promise<Estimator<Detection & { yaw: number; pitch?: number; roll?: number }>>;
const load = async (path: string, name: string): Promise<Create> => (await import(path))[name];

/** Each method's factory, imported when it is first used. */
export const METHODS = {
  cascade: () => load('../index.js', 'createHeadPose'),
  'patch-forest': () => load('../patch-forest/index.js', 'createPatchForest'),
  segmentation: () => load('../segmentation/index.js', 'createSegmenter'),
};

export type Method = keyof typeof METHODS;
type Factory<Name extends Method> = Awaited<ReturnType<(typeof METHODS)[Name]>>;
export type OptionsOf<Name extends Method> = NonNullable<Parameters<Factory<Name>>[0]>;
export type FaceOf<Name extends Method> = ReturnType<Awaited<ReturnType<Factory<Name>>>['estimate']>[number];
