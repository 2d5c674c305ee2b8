import { assembleEstimator, type Detection, type Estimator } from '../estimator/estimator.js';
import { ESTIMATOR_RULES, loadMethod, type EstimatorOptions, type MethodFiles } from '../estimator/load.js';
import { placeOfBox } from '../input/box.js';
import { checkOptions, oneOf, type Rules } from '../input/options.js';
import { Cascade, type CascadeKernels } from '../wasm/cascade.js';
import type { Pose } from '../wasm/rotation.js';
import { PLANS, type Quality } from './quality.js';

export interface HeadPoseOptions extends EstimatorOptions {
  /** Default `balanced`. */
  quality?: Quality;
}

export interface Face extends Detection, Pose {}

export type HeadPose = Estimator<Face>;

export const HEAD_POSE_RULES: Rules<HeadPoseOptions> = { ...ESTIMATOR_RULES, quality: oneOf(...Object.keys(PLANS)) };

export const CASCADE_FILES: MethodFiles<CascadeKernels> = {
  kind: 'cascade',
  module: 'core.wasm',
  kernel: 'estimateHead',
};

export async function openHeadPose(
  options: HeadPoseOptions,
  defaults?: MethodFiles<unknown>['defaults'],
): Promise<HeadPose> {
  checkOptions(options, HEAD_POSE_RULES);
  const { engine, model, detect } = await loadMethod(options, { ...CASCADE_FILES, defaults });
  const cascade = new Cascade(engine, model, PLANS[options.quality ?? 'balanced']);
  return assembleEstimator({
    detect,
    measure(frame, box) {
      const { pose, confidence } = cascade.estimate(frame, placeOfBox(box));
      return Object.assign(pose, { confidence });
    },
  });
}
