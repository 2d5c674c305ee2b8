import { integerFrom, numberFrom, type Rules } from '../../input/options.js';

export interface DetectorSettings {
  /** Varied faces for each forest. About as many false windows are mined. */
  samples: number;
  /** Scales the number of trees in every forest. */
  capacity: number;
  /** Feature pairs tried for each level of each tree. */
  candidates: number;
  /** The pixels that the smallest head is scanned at. Time grows with its square. */
  headPixels: number;
  /** The share of photos held out to set the threshold. */
  validation: number;
  /** The false faces a photo that a confidence of one half stands for. */
  falsePerPhoto: number;
}

export const DETECTOR_RULES: Rules<DetectorSettings> = {
  samples: integerFrom(200, 200_000),
  capacity: numberFrom(0.001, 4),
  candidates: integerFrom(1, 4096),
  headPixels: integerFrom(16, 40),
  validation: numberFrom(0, 0.5),
  falsePerPhoto: numberFrom(0, 100),
};

export function detectorDefaults(faces: number): DetectorSettings {
  return {
    samples: Math.max(Math.min(faces * 30, 150_000), 200),
    capacity: faces >= 5000 ? 1 : 0.4,
    candidates: 48,
    headPixels: 24,
    validation: 0.15,
    falsePerPhoto: 0.1,
  };
}
