import type { BoostingSettings } from '../../wasm/boosting.js';

/** Boosting for a forest that tells two classes apart. */
export function classifierSettings(
  trees: number,
  candidates: number,
  changes?: Partial<BoostingSettings>,
): BoostingSettings {
  return {
    trees: Math.ceil(trees),
    depth: 5,
    outputs: 1,
    classifies: true,
    knee: 0,
    rate: 0.25,
    ridge: 10,
    candidates,
    searched: 32_768,
    refits: 1,
    refitRidge: 60,
    coarseness: 0.7,
    ...changes,
  };
}
