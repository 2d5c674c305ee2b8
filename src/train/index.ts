export type { TrainingOptions, TrainingProgress } from './types.js';
export { trainPatchForest, type PatchForestSettings } from './patch-forest/index.js';
export { trainCascade, type CascadeSettings } from './cascade/index.js';
export type { HeadTrainingOptions } from './heads/options.js';
export { trainDetector, type DetectorSettings } from './detector/index.js';
export { trainSegmentation, type SegmentationSettings } from './segmentation/index.js';
