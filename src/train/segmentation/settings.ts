import { integerFrom, numberFrom, type Rules } from '../../input/options.js';
import { MAX_CRF_ROUNDS, MAX_TREES } from '../../wasm/segmentation-model.js';

export interface SegmentationSettings {
  /** How strongly views are shifted, turned and recoloured, from 0 (not at all) to 2. */
  jitter: number;
  /** How far each side of a view moves at a jitter of 1, as a share of its width. */
  sideways: number;
  /** The share of views that are also made grey, blurred or cut close, as ordinary photos may be. */
  wear: number;
  /** Groups of people. The later stages learn from maps by forests that never saw the face's own group. */
  folds: number;

  /** Views of the masked faces that the pose forests learn from, and the patches drawn from each. */
  views: number;
  patchesPerView: number;
  /** Trees in each pose's forest. */
  trees: number;
  depth: number;
  minLeaf: number;
  /** Patches of the forest's own pose that each tree draws. */
  patchesPerTree: number;
  /** Degrees of yaw at which a face stops counting toward a pose. */
  poseWidth: number;
  /** Patches of other poses that each tree draws, for each patch of its own. */
  rivals: number;
  /** Views on which the forests are calibrated alike. */
  calibrationViews: number;
  /** The mean gain of eyes, nose and mouth after calibration. The higher, the more sites vote. */
  partGain: number;

  /** Rounds of boosted trees in the CRF's unary term. 0 trains no CRF. */
  crfRounds: number;
  /** For each round: its views, the nodes drawn from each, and its trees. */
  crfViews: number;
  nodesPerView: number;
  crfTrees: number;
  crfDepth: number;
  crfRate: number;
  /** Samples on which a node chooses its test, and the least that it must gain, in stray samples set apart. */
  crfSearch: number;
  crfMinGain: number;

  /** Views of all faces that the pose rule learns from, and the descriptors taken from each. */
  ruleViews: number;
  descriptorsPerView: number;
  /** Takes the place of `jitter` for the pose rule. */
  ruleJitter: number;
  ruleEpochs: number;
  /** Degrees over which a face's yaw is spread among the poses. */
  ruleSpread: number;
  ruleDecay: number;
  /** How much a forest's support for the face parts adds to its own pose's score, beyond what is learned. */
  ruleTrust: number;
}

export const SEGMENTATION_DEFAULTS: SegmentationSettings = {
  jitter: 1,
  sideways: 0.08,
  wear: 0.15,
  folds: 2,
  views: 2400,
  patchesPerView: 110,
  trees: 10,
  depth: 12,
  minLeaf: 8,
  patchesPerTree: 40_000,
  poseWidth: 20,
  rivals: 1,
  calibrationViews: 400,
  partGain: 1,
  crfRounds: 4,
  crfViews: 2200,
  nodesPerView: 350,
  crfTrees: 48,
  crfDepth: 10,
  crfRate: 0.25,
  crfSearch: 5000,
  crfMinGain: 0.2,
  ruleViews: 7000,
  descriptorsPerView: 2,
  ruleJitter: 0.7,
  ruleEpochs: 24,
  ruleSpread: 7.5,
  ruleDecay: 0.000002,
  ruleTrust: 0,
};

export const SEGMENTATION_RULES: Rules<SegmentationSettings> = {
  jitter: numberFrom(0, 2),
  sideways: numberFrom(0, 0.2),
  wear: numberFrom(0, 1),
  folds: integerFrom(1, 16),
  views: integerFrom(1, 100_000),
  patchesPerView: integerFrom(1, 4000),
  trees: integerFrom(1, MAX_TREES),
  depth: integerFrom(1, 15),
  minLeaf: integerFrom(1, 10_000),
  patchesPerTree: integerFrom(1, 1_000_000),
  poseWidth: numberFrom(8, 180),
  rivals: numberFrom(0, 4),
  calibrationViews: integerFrom(1, 100_000),
  partGain: numberFrom(0.5, 1.5),
  crfRounds: integerFrom(0, MAX_CRF_ROUNDS),
  crfViews: integerFrom(1, 100_000),
  nodesPerView: integerFrom(1, 8000),
  crfTrees: integerFrom(1, MAX_TREES),
  crfDepth: integerFrom(1, 15),
  crfRate: numberFrom(0.01, 1),
  crfSearch: integerFrom(100, 1_000_000),
  crfMinGain: numberFrom(0.001, 100),
  ruleViews: integerFrom(1, 1_000_000),
  descriptorsPerView: integerFrom(1, 64),
  ruleJitter: numberFrom(0, 2),
  ruleEpochs: integerFrom(1, 1000),
  ruleSpread: numberFrom(1, 45),
  ruleDecay: numberFrom(0, 1),
  ruleTrust: numberFrom(0, 32),
};
