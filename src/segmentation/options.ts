import { UsageError } from '../errors.js';
import { ESTIMATOR_RULES, type EstimatorOptions } from '../estimator/load.js';
import { checkOptions, ofType, oneOf, type Rules } from '../input/options.js';
import { MASK_CLASSES, type MaskClass } from './mask.js';

export interface SegmenterOptions extends EstimatorOptions {
  /** What the forests classify: the paper's SPB or PB mode. Default `'superpixels'`. */
  mode?: 'superpixels' | 'pixels';
  /** In `'pixels'` mode, classifies one pixel of each `step` × `step` of the crop. Default 1. */
  step?: 1 | 2 | 4 | 8 | 16;
  /** `'votes'` is the paper's Algorithm 1, which fails with the default model. Default `'learned'`. */
  poseRule?: 'learned' | 'votes';
  /** The classes whose pixels or superpixels vote. Default: eyes, nose and mouth. */
  votingClasses?: readonly MaskClass[];
  /** Refines the mask and the maps with the CRF. Default true. */
  smoothing?: boolean;
  /** `false` leaves out `mask` and `probabilities`, which take most of the time. Default true. */
  masks?: boolean;
}

/** The options, checked and in the form that the kernels take. */
export interface Plan extends Required<Pick<SegmenterOptions, 'poseRule' | 'smoothing' | 'masks'>> {
  /** Absent for superpixels. */
  step?: number;
  /** A bit for each class. */
  voters: number;
}

const RULES: Rules<SegmenterOptions> = {
  ...ESTIMATOR_RULES,
  mode: oneOf('superpixels', 'pixels'),
  step: oneOf(1, 2, 4, 8, 16),
  poseRule: oneOf('learned', 'votes'),
  votingClasses: {
    accepts: (value) => Array.isArray(value) && value.length > 0 && [...value].every(oneOf(...MASK_CLASSES).accepts),
    expected: `an array of one or more of ${MASK_CLASSES.join(', ')}`,
  },
  smoothing: ofType('boolean'),
  masks: ofType('boolean'),
};

export function planOf(options: SegmenterOptions): Plan {
  checkOptions(options, RULES);
  const { mode, step, poseRule = 'learned', smoothing = true, masks = true } = options;
  if (step !== undefined && mode !== 'pixels') throw new UsageError('INVALID_OPTION', 'step goes with mode: "pixels".');
  const { votingClasses = ['eyes', 'nose', 'mouth'] } = options;
  const voters = votingClasses.reduce((bits, name) => bits | (1 << MASK_CLASSES.indexOf(name)), 0);
  return { step: mode === 'pixels' ? (step ?? 1) : undefined, voters, poseRule, smoothing, masks };
}
