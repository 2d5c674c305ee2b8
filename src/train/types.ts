import { ANYTHING, integerFrom, ofType, type Rules } from '../input/options.js';

export interface TrainingProgress {
  /** What the trainer is doing, such as "stage 2 of 5". */
  step: string;
  done: number;
  total: number;
}

/** What every trainer takes. Each is `trainX(faces, options)`, and resolves to the bytes of a model file. */
export interface TrainingOptions<Settings> {
  /** One seed gives one model, byte for byte, at any worker count. Default 1. */
  seed?: number;
  /** Default: one for each core. */
  workers?: number;
  /** Replaces some of the trainer's defaults. */
  settings?: Partial<Settings>;
  /** A folder for finished steps. A run with the same data, seed and settings resumes from it. */
  checkpoint?: string;
  /** What the model was trained on, for its metadata. */
  data?: string;
  /** The terms that the weights inherit, for its metadata. */
  terms?: string;
  onProgress?: (progress: TrainingProgress) => void;
  /** Receives results along the way, such as validation errors. */
  onReport?: (line: string) => void;
}

export const TRAINING_RULES: Rules<TrainingOptions<unknown>> = {
  seed: integerFrom(0, 2 ** 32 - 1),
  workers: integerFrom(1, 256),
  settings: ANYTHING,
  checkpoint: ofType('string'),
  data: ofType('string'),
  terms: ofType('string'),
  onProgress: ofType('function'),
  onReport: ofType('function'),
};
