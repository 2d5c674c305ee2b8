import { integerFrom, ofType } from '../input/options.js';
import type { Model } from '../model/model.js';
import type { Engine, Pointer } from './engine.js';

export interface SegmentationModelKernels {
  linkForest(
    tests: Pointer,
    nodes: number,
    thresholds: Pointer,
    leaves: Pointer,
    trees: number,
    offsets: Pointer,
    features: number,
  ): Pointer;
  patchOffsets(mirrored: boolean): Pointer;
  contextOffsets(): Pointer;
  PATCH_FEATURES: WebAssembly.Global;
  CONTEXT_FEATURES: WebAssembly.Global;
}

export const POSE_STEP = 15;
export const POSES = 13;
/** A model holds the forests of 0° to 90°. Those of the negative poses are their mirror images. */
export const STORED_POSES = 7;
export const CLASSES = 6;
export const POSE_FEATURES = 7056;
export const MAX_TREES = 256;
export const MAX_CRF_ROUNDS = 8;

/** Trees one after another, each in preorder. */
export interface ForestArrays {
  /** A feature for each node, or 0xffff for a leaf. */
  tests: Uint16Array;
  thresholds: Uint8Array;
  /** Six values each. */
  leaves: Int8Array;
}

/** The forests of a model, in an engine's memory. */
export interface Forests {
  /** The address of 13 forests' addresses, from -90° to 90°. */
  poses: Pointer;
  crf: Pointer[];
}

export interface PoseRule {
  weights: Pointer;
  terms: Pointer;
  /** Whether the model was trained on the 13 poses only, and so answers with one of them. */
  discrete: boolean;
}

type ModelEngine = Engine<SegmentationModelKernels>;

/** Returns a function that links the forest `name` to a table of feature offsets, validating every node. */
function linker(
  engine: ModelEngine,
  model: Model,
  name: string,
  trees: number,
  features: number,
): (offsets: Pointer) => Pointer {
  const tests = model.array(`${name}.tests`, 'u16');
  const splits = (tests.length - trees) / 2;
  model.check(
    Number.isInteger(splits) && splits >= 0,
    `"${name}" has ${tests.length} nodes, which ${trees} trees cannot`,
  );
  // A malformed tree may ask for a threshold at every node.
  const thresholds = engine.allocate(tests.length);
  engine.bytes.set(model.array(`${name}.thresholds`, 'u8', splits), thresholds);
  const leaves = engine.write(model.array(`${name}.leaves`, 'i8', (splits + trees) * CLASSES));
  const nodes = engine.write(tests);
  return (offsets) => {
    const forest = engine.kernels.linkForest(nodes, tests.length, thresholds, leaves, trees, offsets, features);
    model.check(forest !== 0, `"${name}" holds a tree that is unfinished, too large or reads an unknown feature`);
    return forest;
  };
}

export function loadForests(engine: ModelEngine, model: Model): Forests {
  const { kernels } = engine;
  const trees = model.setting('trees', integerFrom(1, MAX_TREES));
  const [plain, mirrored] = [false, true].map((mirror) => kernels.patchOffsets(mirror));
  const poses = new Uint32Array(POSES);
  for (let pose = 0; pose < STORED_POSES; pose++) {
    const link = linker(engine, model, `pose${pose * POSE_STEP}`, trees, kernels.PATCH_FEATURES.value);
    poses[STORED_POSES - 1 + pose] = link(plain);
    if (pose > 0) poses[STORED_POSES - 1 - pose] = link(mirrored);
  }
  const crfTrees = model.setting('crfTrees', integerFrom(1, MAX_TREES));
  const crf = Array.from({ length: model.setting('crfRounds', integerFrom(0, MAX_CRF_ROUNDS)) }, (_, round) =>
    linker(engine, model, `crf${round}`, crfTrees, kernels.CONTEXT_FEATURES.value)(kernels.contextOffsets()),
  );
  return { poses: engine.write(poses), crf };
}

export function loadPoseRule(engine: ModelEngine, model: Model): PoseRule {
  const weights = model.array('rule.weights', 'i8', POSES * POSE_FEATURES);
  const terms = model.array('rule.terms', 'f32', POSES + 1);
  model.check(terms.every(Number.isFinite), '"rule.terms" holds a value that is not finite');
  return {
    weights: engine.write(weights),
    terms: engine.write(terms),
    discrete: model.setting<boolean>('discrete', ofType('boolean')),
  };
}
