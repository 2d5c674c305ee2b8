// Khan, Mauro, Migliorati and Leonardi 2017, "Head pose estimation through multi-class face segmentation".
import detector from '#files/detector';
import wasm from '#files/papers';
import pose from '#files/segmentation';
import { assembleEstimator, type Estimator } from '../estimator/estimator.js';
import { loadMethod } from '../estimator/load.js';
import { loadForests, loadPoseRule } from '../wasm/segmentation-model.js';
import type { SegmentationKernels } from '../wasm/segmentation.js';
import { measureFace, type SegmentationPose, type SegmentedFace } from './measure.js';
import { planOf, type SegmenterOptions } from './options.js';

export { MASK_CLASSES, MASK_COLOURS, mergeMasks, type Colour, type Mask, type MaskClass } from './mask.js';
export type { SegmentationPose, SegmentedFace, SegmenterOptions };

export type Segmenter = Estimator<SegmentedFace>;

/** Loads the segmenter, which gives each face a six-class mask, probability maps and a yaw. */
export function createSegmenter(options?: SegmenterOptions & { masks?: true }): Promise<Segmenter>;
export function createSegmenter(
  options?: SegmenterOptions,
): Promise<Estimator<SegmentationPose & Partial<SegmentedFace>>>;
export async function createSegmenter(options: SegmenterOptions = {}): Promise<Estimator<SegmentationPose>> {
  const plan = planOf(options);
  const { engine, model, detect } = await loadMethod<SegmentationKernels>(options, {
    kind: 'segmentation',
    module: 'papers.wasm',
    kernel: 'classifySuperpixels',
    defaults: { wasm, detector, pose },
  });
  const parts = { engine, forests: loadForests(engine, model), rule: loadPoseRule(engine, model) };
  return assembleEstimator({ detect, measure: (frame, box) => measureFace(parts, plan, frame, box) });
}
