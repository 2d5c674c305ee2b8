import { integerFrom, numberFrom, type Rule, type Rules } from '../../input/options.js';
import { MAX_RANGES, MAX_STAGES, STEP_OUTPUTS, TURN_OUTPUTS } from '../../model/stages.js';
import type { BoostingSettings } from '../../wasm/boosting.js';

export interface CascadeSettings {
  /** Stages to train. They follow the base's, if there is one. */
  stages: number;
  /** Varied pictures for each stage; the last stage gets twice as many. */
  samples: number;
  /** Scales the number of trees in every forest. */
  capacity: number;
  /** Feature pairs tried for each level of each tree. */
  candidates: number;
  /** The turns, in degrees, between a stage's forests. */
  edges: number[];
  /** The share of people and photos held out, on which each stage's error is reported. */
  validation: number;
}

const RISING_ANGLES: Rule = {
  accepts: (value) =>
    Array.isArray(value) &&
    value.length < MAX_RANGES &&
    value.every((edge, index) => numberFrom(1, 120).accepts(edge) && (index === 0 || edge > value[index - 1])),
  expected: 'a rising list of angles from 1 to 120',
};

export const CASCADE_RULES: Rules<CascadeSettings> = {
  stages: integerFrom(1, MAX_STAGES),
  samples: integerFrom(500, 400_000),
  capacity: numberFrom(0.001, 8),
  candidates: integerFrom(1, 4096),
  edges: RISING_ANGLES,
  validation: numberFrom(0, 0.5),
};

/** Few faces bear fewer samples, trees and forests than many do. */
export function cascadeDefaults(faces: number, addsToBase: boolean): CascadeSettings {
  const many = faces >= 5000;
  return {
    stages: addsToBase ? 1 : SCHEDULE.length,
    samples: Math.max(Math.min(faces * (addsToBase ? 25 : 100), 256_000), 500),
    capacity: many ? 1 : addsToBase ? 0.2 : 0.5,
    candidates: 48,
    edges: many ? [22, 52] : addsToBase ? [] : [35],
    validation: many ? 0.05 : 0.15,
  };
}

export interface StagePlan {
  /** The window's width, in head sizes. */
  span: number;
  /** Degrees by which training states are shaken. */
  noise: number;
  boosting: BoostingSettings;
}

/** From coarse to fine. A later stage sees smaller errors, so it takes more samples for hopeless (`knee`). */
const SCHEDULE = [
  { span: 1.8, noise: 0, trees: 512, depth: 5, knee: 14, refitRidge: 500 },
  { span: 1.65, noise: 0, trees: 320, depth: 5, knee: 7, refitRidge: 700 },
  { span: 1.5, noise: 1, trees: 320, depth: 4, knee: 4, refitRidge: 1000 },
  { span: 1.35, noise: 1, trees: 384, depth: 4, knee: 3, refitRidge: 1500 },
  { span: 1.3, noise: 1.3, trees: 384, depth: 4, knee: 2.2, refitRidge: 1500 },
  { span: 1.15, noise: 1.3, trees: 2048, depth: 4, knee: 1.4, refitRidge: 3000 },
];

/** The plan for stage `index` of `count`. The first `inherited` stages are a base's. */
export function planStage(index: number, count: number, inherited: number, settings: CascadeSettings): StagePlan {
  const last = SCHEDULE.length - 1;
  const finishes = index >= inherited && index > 0 && (inherited > 0 || index === count - 1);
  const { span, noise, trees, knee, ...rest } = SCHEDULE[finishes ? last : Math.min(index, last - 1)];
  return {
    span,
    noise,
    boosting: {
      ...rest,
      trees: Math.ceil(trees * settings.capacity),
      // A user's labels may differ from the base's by much more than its own errors.
      knee: inherited > 0 ? 5 : knee,
      refitRidge: inherited > 0 ? 1000 : rest.refitRidge,
      // Nothing comes after the last stage that would use a better centre or size.
      outputs: finishes ? TURN_OUTPUTS : STEP_OUTPUTS,
      classifies: false,
      rate: 0.25,
      ridge: 100,
      candidates: settings.candidates,
      searched: 16_384,
      refits: 2,
      coarseness: 1.3,
    },
  };
}
