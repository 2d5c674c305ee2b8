import { Detector } from '../detector/detector.js';
import { UsageError } from '../errors.js';
import { ANYTHING, checkOptions, integerFrom, numberFrom, type Rules } from '../input/options.js';
import { MAX_SIDE } from '../input/image.js';
import { loadModel } from '../model/file.js';
import type { Model, ModelKind } from '../model/model.js';
import type { Source } from '../model/source.js';
import type { WasmSource } from '../wasm/compile.js';
import { Engine } from '../wasm/engine.js';
import type { DetectorKernels } from '../wasm/detector.js';
import type { Detect } from './estimator.js';

/** The options that every method takes. */
export interface EstimatorOptions {
  /** Replaces the shipped WebAssembly module. */
  wasm?: WasmSource;
  /** Replaces shipped models, which are then never fetched. `detector: false` is for callers who bring boxes. */
  models?: { detector?: Source | false; pose?: Source };
  /** The smallest face to look for, in pixels. Default: a tenth of the image's shorter side, and at least 24. */
  minFaceSize?: number;
  /** Keeps only the surest faces. Default: all. */
  maxFaces?: number;
  /** Drops detections below this confidence. Default 0.5. */
  minConfidence?: number;
}

export const ESTIMATOR_RULES: Rules<EstimatorOptions> = {
  wasm: ANYTHING,
  models: ANYTHING,
  minFaceSize: numberFrom(12, MAX_SIDE),
  maxFaces: integerFrom(1, 100_000),
  minConfidence: numberFrom(0, 1),
};

export interface MethodFiles<Kernels> {
  kind: ModelKind;
  /** The module's file name, and one of its exports that the method needs. */
  module: string;
  kernel: keyof Kernels;
  /** Absent in `/bare`. */
  defaults?: { wasm: URL; detector: URL; pose: URL };
}

export interface LoadedMethod<Kernels> {
  engine: Engine<Kernels>;
  model: Model;
  detector?: Detector;
  detect?: Detect;
}

function required<Value>(value: Value | undefined, option: string): Value {
  if (value === undefined) throw new UsageError('INVALID_OPTION', `/bare has no default files: pass ${option}.`);
  return value;
}

/** Loads a method's module and models side by side. The caller has checked `options` against its rules. */
export async function loadMethod<Kernels>(
  options: EstimatorOptions,
  { kind, module, kernel, defaults }: MethodFiles<Kernels>,
): Promise<LoadedMethod<Kernels>> {
  const { models = {} } = options;
  checkOptions(models, { detector: ANYTHING, pose: ANYTHING }, 'models');
  const wasm = required(options.wasm ?? defaults?.wasm, 'wasm');
  const pose = required(models.pose ?? defaults?.pose, 'models.pose');
  const finder = required(models.detector ?? defaults?.detector, 'models.detector, or false for it');
  const [engine, model, detectorModel] = await Promise.all([
    Engine.load<Kernels & DetectorKernels>(wasm, module, kernel),
    loadModel(pose, kind),
    finder === false ? undefined : loadModel(finder, 'detector'),
  ]);
  if (!detectorModel) return { engine, model };
  const detector = new Detector(engine, detectorModel, options);
  return { engine, model, detector, detect: (frame) => detector.detect(frame) };
}
