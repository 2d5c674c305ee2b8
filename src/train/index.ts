export type { TrainingOptions, TrainingProgress } from './types.js';
export { trainPatchForest, type PatchForestSettings } from './patch-forest/index.js';
