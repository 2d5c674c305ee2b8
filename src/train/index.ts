export type { TrainingOptions, TrainingProgress } from './types.js';
