import type { Box } from '../input/box.js';
import type { Frame } from '../input/image.js';
import { cropColour } from '../wasm/colour.js';
import type { Engine } from '../wasm/engine.js';
import { POSE_STEP, POSES, type Forests, type PoseRule } from '../wasm/segmentation-model.js';
import { ClassifiedCrop, type SegmentationKernels } from '../wasm/segmentation.js';
import { headAround, viewOf, visiblePart } from './framing.js';
import { MASK_CLASSES, type Mask, type MaskClass } from './mask.js';
import type { Plan } from './options.js';

export interface SegmentationPose {
  box: Box;
  /** Degrees, from −90 to 90. Positive: the nose points to the image's left. */
  yaw: number;
  /** The likeliest of the 13 poses, a multiple of 15. */
  yawClass: number;
  /** The pose rule's share for each pose, from −90° to 90°. All are 0 if Algorithm 1 is the rule and nothing voted. */
  distribution: number[];
  /** Algorithm 1's count of pixels or superpixels for each pose. */
  votes: number[];
  /** From 0 to 1: the detector's, or for a given box, how surely eyes, a nose and a mouth were seen. */
  confidence: number;
}

export interface SegmentedFace extends SegmentationPose {
  /** Covers the whole head, in the photo's pixels. */
  mask: Mask;
  /** For each class, its probability at each pixel of `mask`, in 255ths. */
  probabilities: Record<MaskClass, Uint8Array>;
}

interface Parts {
  engine: Engine<SegmentationKernels>;
  forests: Forests;
  rule: PoseRule;
}

function yawOf(pose: number): number {
  return (pose - (POSES - 1) / 2) * POSE_STEP;
}

function poseOf(crop: ClassifiedCrop, rule: PoseRule, plan: Plan): Omit<SegmentationPose, 'box' | 'confidence'> {
  const { votes, winner } = crop.vote(plan.voters);
  if (plan.poseRule === 'votes') {
    const total = votes.reduce((sum, count) => sum + count) || 1;
    return { yaw: yawOf(winner), yawClass: yawOf(winner), distribution: votes.map((count) => count / total), votes };
  }
  const { shares, median } = crop.applyRule(rule);
  const yawClass = yawOf(shares.indexOf(Math.max(...shares)));
  return { yaw: rule.discrete ? yawClass : median, yawClass, distribution: shares, votes };
}

export function measureFace(
  { engine, forests, rule }: Parts,
  plan: Plan,
  frame: Frame,
  box: Box,
): Omit<SegmentationPose, 'box'> & Partial<SegmentedFace> {
  return engine.scratch(() => {
    const head = headAround(box, frame);
    const view = viewOf(head);
    const crop = new ClassifiedCrop(engine, forests, cropColour(engine, frame, view), view, plan.step);
    const pose = { ...poseOf(crop, rule, plan), confidence: crop.evidence() };
    if (!plan.masks) return pose;
    const part = visiblePart(head, frame);
    const planes = crop.render(plan.smoothing, head, part);
    const probabilities = Object.fromEntries(MASK_CLASSES.map((name, index) => [name, planes[index]]));
    return { ...pose, mask: { ...part, data: planes[MASK_CLASSES.length] }, probabilities } as SegmentedFace;
  });
}
