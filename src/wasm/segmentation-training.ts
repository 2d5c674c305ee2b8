import type { Frame } from '../input/image.js';
import { cropColour, type View } from './colour.js';
import type { Engine, Pointer } from './engine.js';
import { CLASSES, POSE_FEATURES, POSES, STORED_POSES, type ForestArrays, type Forests } from './segmentation-model.js';
import { ClassifiedCrop, NODE_PITCH, type SegmentationKernels } from './segmentation.js';

type Drawing = [
  classes: Pointer,
  columns: Pointer,
  lines: number,
  count: number,
  seed: number,
  stream: number,
  records: Pointer,
  labels: Pointer,
];

export interface SegmentationTrainingKernels extends SegmentationKernels {
  drawUniform(seed: number, stream: number, count: number): Pointer;
  recolour(colour: Pointer, saturation: number, red: number, green: number, blue: number, lift: number): void;
  sampleMask(mask: Pointer, width: number, height: number, columns: number, rows: number, ...view: number[]): Pointer;
  patchColumns(lines: number, seed: number): Pointer;
  contextColumns(lines: number, seed: number): Pointer;
  samplePatches(crop: Pointer, ...drawing: Drawing): void;
  sampleContext(crf: Pointer, ...drawing: [...Drawing, scores: Pointer]): void;
  createGrower(
    records: Pointer,
    lines: number,
    columns: Pointer,
    samples: number,
    members: number,
    ...shape: number[]
  ): Pointer;
  growPoseTree(
    grower: Pointer,
    classes: Pointer,
    weights: Pointer,
    samples: number,
    own: number,
    rivals: number,
    seed: number,
    stream: number,
  ): Pointer;
  growBoostedTree(
    grower: Pointer,
    classes: Pointer,
    scores: Pointer,
    samples: number,
    rate: number,
    seed: number,
    stream: number,
  ): Pointer;
  collectBallots(sites: Pointer, capacity: number): Pointer;
  fitGains(ballots: Pointer, perView: number, poses: Pointer, views: number, level: number): Pointer;
  scaleParts(leaves: Pointer, count: number, gain: number): void;
  grownLeafCount(grower: Pointer): number;
  grownTests(grower: Pointer): Pointer;
  grownThresholds(grower: Pointer): Pointer;
  describeJitteredPoses(
    sites: Pointer,
    scene: Pointer,
    maps: Pointer,
    count: number,
    seed: number,
    stream: number,
  ): Pointer;
  fitPoseRule(
    descriptors: Pointer,
    yaws: Pointer,
    count: number,
    epochs: number,
    spread: number,
    decay: number,
    trust: number,
    seed: number,
    weights: Pointer,
    terms: Pointer,
  ): void;
}

export type TrainingEngine = Engine<SegmentationTrainingKernels>;

/** A sample's record is lines of 64 features. */
const LINE = 64;
const [PATCH_LINES, CONTEXT_LINES] = [36, 14];
export const [PATCH_RECORD_BYTES, CONTEXT_RECORD_BYTES] = [PATCH_LINES * LINE, CONTEXT_LINES * LINE];
export const SCORE_BYTES = 16;
/** The most ballots kept of a view, and their bytes. */
const BALLOTS = 192;
export const BALLOT_BYTES = BALLOTS * 32;
const LATTICE_PITCH = 8;

export interface Stream {
  seed: number;
  stream: number;
}

/** One randomly changed view of a face. */
export interface Augmented extends Stream {
  frame: Frame;
  view: View;
  blur: number;
  colours: [saturation: number, red: number, green: number, blue: number, lift: number];
}

export interface Samples {
  records: Uint8Array;
  /** A class for each record. */
  labels: Uint8Array;
}

export interface ContextSamples extends Samples {
  /** Each record's unary vector so far. */
  scores: Uint8Array;
}

export interface TreeShape {
  depth: number;
  minLeaf: number;
  /** Lines of 64 features that a node tries. */
  lines: number;
  /** How many of its samples a node tries them on. */
  searchSamples: number;
  /** The least that a split must gain, in stray samples set apart. */
  minGain: number;
}

export function drawUniform(engine: TrainingEngine, { seed, stream }: Stream, count: number): Float64Array {
  return engine.scratch(() => engine.read('f64', engine.kernels.drawUniform(seed, stream, count), count));
}

function loadView(engine: TrainingEngine, { frame, view, blur, colours }: Augmented): Pointer {
  const colour = cropColour(engine, frame, view, blur);
  engine.kernels.recolour(colour, ...colours);
  return colour;
}

function classifyView(engine: TrainingEngine, forests: Forests, augmented: Augmented, step?: number): ClassifiedCrop {
  return new ClassifiedCrop(engine, forests, loadView(engine, augmented), augmented.view, step);
}

/** The mask's classes at every `pitch` pixels of the view. */
function classesInView(engine: TrainingEngine, { frame, view }: Augmented, mask: Uint8Array, pitch: number): Pointer {
  const steps = [view.rightX, view.rightY, view.downX, view.downY].map((step) => step * pitch);
  const grid = [view.width / pitch, view.height / pitch] as const;
  return engine.kernels.sampleMask(
    engine.write(mask),
    frame.width,
    frame.height,
    ...grid,
    view.centreX,
    view.centreY,
    ...steps,
  );
}

/** Fills `target`. */
export function samplePatches(engine: TrainingEngine, augmented: Augmented, mask: Uint8Array, target: Samples): void {
  engine.scratch(() => {
    const { kernels } = engine;
    const { seed, stream } = augmented;
    const crop = kernels.createCrop(loadView(engine, augmented));
    const classes = classesInView(engine, augmented, mask, LATTICE_PITCH);
    const [records, labels] = [target.records, target.labels].map(({ length }) => engine.allocate(length));
    kernels.samplePatches(
      crop,
      classes,
      kernels.patchColumns(PATCH_LINES, seed),
      PATCH_LINES,
      target.labels.length,
      seed,
      stream,
      records,
      labels,
    );
    target.records.set(engine.view('u8', records, target.records.length));
    target.labels.set(engine.view('u8', labels, target.labels.length));
  });
}

/** Fills `target` with samples for the round after the last that `forests` holds. */
export function sampleContext(
  engine: TrainingEngine,
  forests: Forests,
  augmented: Augmented,
  mask: Uint8Array,
  target: ContextSamples,
): void {
  engine.scratch(() => {
    const { kernels } = engine;
    const { seed, stream } = augmented;
    const crf = classifyView(engine, forests, augmented).crf();
    const classes = classesInView(engine, augmented, mask, NODE_PITCH);
    const arrays = [target.records, target.labels, target.scores];
    const places = arrays.map(({ length }) => engine.allocate(length)) as [Pointer, Pointer, Pointer];
    kernels.sampleContext(
      crf,
      classes,
      kernels.contextColumns(CONTEXT_LINES, seed),
      CONTEXT_LINES,
      target.labels.length,
      seed,
      stream,
      ...places,
    );
    arrays.forEach((array, index) => array.set(engine.view('u8', places[index], array.length)));
  });
}

/** Fills `target` with descriptors of the view, each through slightly different windows. Every second is mirrored. */
export function describePoses(
  engine: TrainingEngine,
  forests: Forests,
  augmented: Augmented,
  target: Uint8Array,
): void {
  engine.scratch(() => {
    const crop = classifyView(engine, forests, augmented);
    const count = target.length / POSE_FEATURES;
    const descriptors = engine.kernels.describeJitteredPoses(
      crop.sites,
      crop.scene,
      crop.maps,
      count,
      augmented.seed,
      augmented.stream,
    );
    target.set(engine.view('u8', descriptors, target.length));
  });
}

function writeJoined(engine: TrainingEngine, parts: Uint8Array[]): Pointer {
  const start = engine.allocate(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (engine.bytes.set(part, at), at + part.length), start);
  return start;
}

/** `grow` grows one tree and returns its leaves. */
function growForest(
  engine: TrainingEngine,
  grower: Pointer,
  trees: number,
  grow: (tree: number) => Pointer,
): ForestArrays {
  const { kernels } = engine;
  const grown = Array.from({ length: trees }, (_, tree) =>
    engine.scratch(() => {
      const leaves = grow(tree);
      const count = kernels.grownLeafCount(grower);
      return [
        engine.read('u8', kernels.grownTests(grower), (2 * count - 1) * 2),
        engine.read('u8', kernels.grownThresholds(grower), count - 1),
        engine.read('u8', leaves, count * CLASSES),
      ];
    }),
  );
  const joined = (array: number): ArrayBuffer => {
    const parts = grown.map((tree) => tree[array]);
    return engine.read(
      'u8',
      writeJoined(engine, parts),
      parts.reduce((sum, part) => sum + part.length, 0),
    ).buffer as ArrayBuffer;
  };
  return { tests: new Uint16Array(joined(0)), thresholds: new Uint8Array(joined(1)), leaves: new Int8Array(joined(2)) };
}

function createGrower(
  engine: TrainingEngine,
  views: Samples[],
  columns: Pointer,
  lines: number,
  members: number,
  shape: TreeShape,
): Pointer {
  const records = writeJoined(
    engine,
    views.map((view) => view.records),
  );
  const samples = views.reduce((sum, { labels }) => sum + labels.length, 0);
  return engine.kernels.createGrower(
    records,
    lines,
    columns,
    samples,
    members,
    shape.depth,
    shape.minLeaf,
    shape.lines,
    shape.searchSamples,
    shape.minGain,
  );
}

export interface PoseForestJob extends Stream, TreeShape {
  /** Each with a weight from 0 to 255 as one of the pose's own views, and another as a rival's. */
  views: (Samples & { own: number; rival: number })[];
  trees: number;
  ownSamples: number;
  rivalSamples: number;
}

export function growPoseForest(engine: TrainingEngine, job: PoseForestJob): ForestArrays {
  return engine.scratch(() => {
    const { kernels } = engine;
    const { views, seed, stream, ownSamples, rivalSamples } = job;
    const grower = createGrower(
      engine,
      views,
      kernels.patchColumns(PATCH_LINES, seed),
      PATCH_LINES,
      ownSamples + rivalSamples,
      job,
    );
    const classes = writeJoined(
      engine,
      views.map(({ labels }) => labels),
    );
    const pairs = views.map(
      ({ labels, own, rival }) => new Uint8Array(new Uint16Array(labels.length).fill(own | (rival << 8)).buffer),
    );
    const weights = writeJoined(engine, pairs);
    const samples = views.reduce((sum, { labels }) => sum + labels.length, 0);
    return growForest(engine, grower, job.trees, (tree) =>
      kernels.growPoseTree(grower, classes, weights, samples, ownSamples, rivalSamples, seed, stream + tree),
    );
  });
}

export interface CrfRoundJob extends Stream, TreeShape {
  samples: ContextSamples;
  trees: number;
  rate: number;
}

export function growCrfRound(engine: TrainingEngine, job: CrfRoundJob): ForestArrays {
  return engine.scratch(() => {
    const { kernels } = engine;
    const { samples, seed, stream } = job;
    const count = samples.labels.length;
    const grower = createGrower(
      engine,
      [samples],
      kernels.contextColumns(CONTEXT_LINES, seed),
      CONTEXT_LINES,
      count,
      job,
    );
    const [classes, scores] = [engine.write(samples.labels), engine.write(samples.scores)];
    return growForest(engine, grower, job.trees, (tree) =>
      kernels.growBoostedTree(grower, classes, scores, count, job.rate, seed, stream + tree),
    );
  });
}

export interface PoseRuleJob {
  descriptors: Uint8Array;
  yaws: Float32Array;
  epochs: number;
  spread: number;
  decay: number;
  trust: number;
  seed: number;
}

export function fitPoseRule(engine: TrainingEngine, job: PoseRuleJob): { weights: Int8Array; terms: Float32Array } {
  return engine.scratch(() => {
    const count = POSES * POSE_FEATURES;
    const [descriptors, yaws] = [engine.write(job.descriptors), engine.write(job.yaws)];
    const [weights, terms] = [engine.allocate(count), engine.allocate((POSES + 1) * 4)];
    engine.kernels.fitPoseRule(
      descriptors,
      yaws,
      job.yaws.length,
      job.epochs,
      job.spread,
      job.decay,
      job.trust,
      job.seed,
      weights,
      terms,
    );
    return { weights: engine.read('i8', weights, count), terms: engine.read('f32', terms, POSES + 1) };
  });
}

/** Fills `target` with what Algorithm 1 would vote on in the view. */
export function collectBallots(
  engine: TrainingEngine,
  forests: Forests,
  augmented: Augmented,
  target: Uint8Array,
): void {
  engine.scratch(() => {
    const ballots = engine.kernels.collectBallots(classifyView(engine, forests, augmented).sites, BALLOTS);
    target.set(engine.view('u8', ballots, target.length));
  });
}

/** A gain for each stored pose. `poses` holds each view's. */
export function fitGains(engine: TrainingEngine, ballots: Uint8Array, poses: Uint8Array, level: number): Float64Array {
  return engine.scratch(() => {
    const gains = engine.kernels.fitGains(engine.write(ballots), BALLOTS, engine.write(poses), poses.length, level);
    return engine.read('f64', gains, STORED_POSES);
  });
}

export function scaleParts(engine: TrainingEngine, leaves: Int8Array, gain: number): Int8Array {
  return engine.scratch(() => {
    const scaled = engine.write(leaves);
    engine.kernels.scaleParts(scaled, leaves.length / CLASSES, gain);
    return engine.read('i8', scaled, leaves.length);
  });
}
