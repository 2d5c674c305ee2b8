import type { Box } from '../input/box.js';
import type { Frame } from '../input/image.js';
import { CLASSES, CROP_HEIGHT, CROP_WIDTH, type StoredForest } from '../model/patch-forest.js';
import type { ChannelKernels } from './channels.js';
import type { Engine, Pointer } from './engine.js';
import { cropPlane } from './plane.js';

export interface PatchForestKernels extends ChannelKernels {
  createPatchForest(trees: number, splits: number, votingLeaves: number, classSizes: Pointer): Pointer;
  unpackPatchForest(forest: Pointer, trees: number, ...arrays: Pointer[]): void;
  collectVotes(forest: Pointer, tables: Pointer, trees: number, stride: number): Pointer;
  estimatePatchYaw(forest: Pointer, crop: Pointer, trees: number, stride: number): Pointer;
}

export interface PatchYaw {
  /** Degrees, from −90 to 90: the centre of the distribution's peak. Positive: the nose points to the image's left. */
  yaw: number;
  /** The yaw of the class with the most votes, a multiple of 15. */
  yawClass: number;
  /** The probability of each of the 13 classes, from −90° to 90°. */
  distribution: number[];
  /** From 0 to 1: the share of all possible votes that were cast near `yaw`. */
  confidence: number;
}

/** How much of the forest and of the crop is used. */
export interface Effort {
  trees: number;
  stride: number;
}

/** Puts a validated forest into the engine for good. */
export function installForest(engine: Engine<PatchForestKernels>, stored: StoredForest): Pointer {
  const { trees, kinds, tests, thresholds, votes } = stored;
  const classSizes = engine.write(stored.classSizes);
  const forest = engine.kernels.createPatchForest(trees, thresholds.length, votes.length / CLASSES, classSizes);
  engine.scratch(() => {
    const arrays = [kinds, tests, thresholds, votes].map((array) => engine.write(array));
    engine.kernels.unpackPatchForest(forest, trees, ...arrays);
  });
  return forest;
}

export function measureYaw(
  engine: Engine<PatchForestKernels>,
  forest: Pointer,
  { trees, stride }: Effort,
  frame: Frame,
  box: Box,
): PatchYaw {
  return engine.scratch(() => {
    const crop = cropPlane(engine, frame, box, CROP_WIDTH, CROP_HEIGHT);
    const result = engine.kernels.estimatePatchYaw(forest, crop, trees, stride);
    const [yaw, yawClass, confidence, ...distribution] = engine.view('f64', result, 3 + CLASSES);
    return { yaw, yawClass, distribution, confidence };
  });
}
