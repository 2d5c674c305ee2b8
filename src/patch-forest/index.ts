// Valle, Buenaposada, Valdés and Baumela 2016, "Head-pose estimation in-the-wild using a Random Forest".
import detector from '#files/detector';
import wasm from '#files/papers';
import pose from '#files/patch-forest';
import { assembleEstimator, type Estimator } from '../estimator/estimator.js';
import { ESTIMATOR_RULES, loadMethod, type EstimatorOptions } from '../estimator/load.js';
import type { Box } from '../input/box.js';
import { checkOptions, integerFrom, type Rules } from '../input/options.js';
import { checkPatchForest, TREES_RULE } from '../model/patch-forest.js';
import { installForest, measureYaw, type PatchForestKernels, type PatchYaw } from '../wasm/patch-forest.js';

export interface PatchForestOptions extends EstimatorOptions {
  /** Uses only the first trees. Default: all of the model's, which is 20 in the shipped one. */
  trees?: number;
  /** Pixels between patches in the 105×125 crop. Default 10, which gives 35 patches. */
  stride?: number;
}

export interface PatchForestFace extends PatchYaw {
  box: Box;
}

export type PatchForest = Estimator<PatchForestFace>;

const RULES: Rules<PatchForestOptions> = { ...ESTIMATOR_RULES, trees: TREES_RULE, stride: integerFrom(1, 64) };

/** Loads the patch forest, which estimates yaw alone. */
export async function createPatchForest(options: PatchForestOptions = {}): Promise<PatchForest> {
  checkOptions(options, RULES);
  const { engine, model, detect } = await loadMethod<PatchForestKernels>(options, {
    kind: 'patch-forest',
    module: 'papers.wasm',
    kernel: 'estimatePatchYaw',
    defaults: { wasm, detector, pose },
  });
  const stored = checkPatchForest(model);
  const { trees = stored.trees, stride = 10 } = options;
  checkOptions({ trees }, { trees: integerFrom(1, stored.trees) });
  const forest = installForest(engine, stored);
  return assembleEstimator({
    detect,
    measure: (frame, box) => measureYaw(engine, forest, { trees, stride }, frame, box),
  });
}
