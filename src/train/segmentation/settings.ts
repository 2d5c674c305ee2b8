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
  /** Face parts of other poses that each tree draws, for each patch of its own. */
  rivals: number;

  /** Rounds of boosted trees in the CRF's unary term. 0 trains no CRF. */
  crfRounds: number;
  /** For each round: its views, the nodes drawn from each, and its trees. */
  crfViews: number;
  nodesPerView: number;
  crfTrees: number;
  crfDepth: number;
  crfRate: number;

  /** Views of all faces that the pose rule learns from, and the descriptors taken from each. */
  ruleViews: number;
  descriptorsPerView: number;
  ruleEpochs: number;
  /** Degrees over which a face's yaw is spread among the poses. */
  ruleSpread: number;
  ruleDecay: number;
}

export const SEGMENTATION_DEFAULTS: SegmentationSettings = {
  jitter: 1,
  sideways: 0.08,
  wear: 0.15,
  folds: 3,
  views: 3000,
  patchesPerView: 100,
  trees: 16,
  depth: 11,
  minLeaf: 8,
  patchesPerTree: 30_000,
  poseWidth: 18,
  rivals: 0.5,
  crfRounds: 2,
  crfViews: 3000,
  nodesPerView: 200,
  crfTrees: 32,
  crfDepth: 9,
  crfRate: 0.3,
  ruleViews: 6000,
  descriptorsPerView: 4,
  ruleEpochs: 10,
  ruleSpread: 6,
  ruleDecay: 0.001,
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
  crfRounds: integerFrom(0, MAX_CRF_ROUNDS),
  crfViews: integerFrom(1, 100_000),
  nodesPerView: integerFrom(1, 8000),
  crfTrees: integerFrom(1, MAX_TREES),
  crfDepth: integerFrom(1, 15),
  crfRate: numberFrom(0.01, 1),
  ruleViews: integerFrom(1, 1_000_000),
  descriptorsPerView: integerFrom(1, 64),
  ruleEpochs: integerFrom(1, 1000),
  ruleSpread: numberFrom(1, 45),
  ruleDecay: numberFrom(0, 1),
};
