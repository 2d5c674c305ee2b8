import type { StageArrays } from '../model/stages.js';
import { TARGET_LENGTH, type SampleTable } from './boosting.js';
import type { Engine, Pointer } from './engine.js';
import { tileLabel, writeTile, type HeadTiles } from './head-tiles.js';
import type { PlaneKernels } from './plane.js';
import { readPose, type Pose, type RotationKernels } from './rotation.js';
import { WINDOW_FEATURES, writeStages, type StageKernels } from './stages.js';

export interface SamplingKernels extends PlaneKernels, StageKernels, RotationKernels {
  createRandom(seed: number, stream: number): Pointer;
  randomBelow(random: Pointer, limit: number): number;
  plainScene(tile: Pointer, label: Pointer): Pointer;
  variedScene(tile: Pointer, label: Pointer, texture: Pointer, hardship: number, random: Pointer): Pointer;
  alignScene(scene: Pointer, stages: Pointer, count: number, window: Pointer): void;
  sceneHead(scene: Pointer): Pointer;
  sceneTruth(scene: Pointer): Pointer;
  sceneIsOnFace(scene: Pointer): number;
  missFace(scene: Pointer, random: Pointer): void;
  sceneError(scene: Pointer): number;
  copyFeatures(window: Pointer, target: Pointer): void;
  sampleStage(
    scene: Pointer,
    window: Pointer,
    span: number,
    noise: number,
    random: Pointer,
    features: Pointer,
    target: Pointer,
  ): number;
}

/** Where random scenes come from. */
export interface SceneSource {
  tiles: HeadTiles;
  /** Tile indices to draw from; a tile that stands twice is drawn twice as often. */
  urn: Uint32Array;
  hardship: number;
  seed: number;
}

/** Samples `start` to `end` of a table. Each has its own random stream, counted from `stream`. */
export interface SampleRange {
  source: SceneSource;
  /** Those trained so far. */
  stages: StageArrays[];
  table: SampleTable;
  start: number;
  end: number;
  stream: number;
}

export interface StageSampling extends SampleRange {
  span: number;
  noise: number;
  /** Receives each sample's turn. */
  turns: Float32Array;
}

type SamplingEngine = Engine<SamplingKernels>;

export function drawScene(engine: SamplingEngine, { tiles, urn, hardship }: SceneSource, random: Pointer): Pointer {
  const { kernels } = engine;
  const draw = (): number => urn[kernels.randomBelow(random, urn.length)];
  const index = draw();
  const label = engine.write(tileLabel(tiles, index));
  return kernels.variedScene(
    writeTile(engine, tiles, index),
    label,
    writeTile(engine, tiles, draw()),
    hardship,
    random,
  );
}

export interface SampleTools {
  random: Pointer;
  window: Pointer;
  /** Runs the job's stages on a scene. */
  align(scene: Pointer): void;
  /** Where the sample's features and targets go. */
  features: Pointer;
  target: Pointer;
}

/** Fills a range of a table, one call of `make` for each sample. */
export function fillSamples(
  engine: SamplingEngine,
  job: SampleRange,
  width: number,
  make: (tools: SampleTools, sample: number) => void,
): void {
  const { kernels } = engine;
  engine.scratch(() => {
    const stages = writeStages(engine, job.stages);
    const window = kernels.createWindow();
    const features = engine.write(new Uint8Array(width));
    const target = engine.write(new Float32Array(TARGET_LENGTH));
    const align = (scene: Pointer): void => kernels.alignScene(scene, stages, job.stages.length, window);
    for (let sample = job.start; sample < job.end; sample++) {
      engine.scratch(() => {
        const random = kernels.createRandom(job.source.seed, job.stream + sample);
        make({ random, window, align, features, target }, sample);
      });
      job.table.features.set(engine.view('u8', features, width), sample * width);
      job.table.targets.set(engine.view('f32', target, TARGET_LENGTH), sample * TARGET_LENGTH);
    }
  });
}

export function sampleStage(engine: SamplingEngine, job: StageSampling): void {
  fillSamples(engine, job, WINDOW_FEATURES, ({ random, window, align, features, target }, sample) => {
    const scene = drawScene(engine, job.source, random);
    align(scene);
    job.turns[sample] = engine.kernels.sampleStage(scene, window, job.span, job.noise, random, features, target);
  });
}

export interface JudgeSampling extends SampleRange {
  /** Tiles without faces. */
  backgrounds?: SceneSource;
  /** Receives each estimate's error in degrees, or NaN where it is not on a face. */
  errors: Float32Array;
}

/** The last window of finished estimates: of every ten, six start on a face, one beside one, three on background. */
export function sampleJudges(engine: SamplingEngine, job: JudgeSampling): void {
  const { kernels } = engine;
  fillSamples(engine, job, WINDOW_FEATURES, ({ random, window, align, features }, sample) => {
    const tenth = sample % 10;
    const backgrounds = tenth >= 7 ? job.backgrounds : undefined;
    const scene = drawScene(engine, backgrounds ?? job.source, random);
    if (tenth >= 6 && !backgrounds) kernels.missFace(scene, random);
    align(scene);
    kernels.copyFeatures(window, features);
    job.errors[sample] = !backgrounds && kernels.sceneIsOnFace(scene) ? kernels.sceneError(scene) : NaN;
  });
}

export interface TileResult {
  estimate: Pose;
  truth: Pose;
}

/** Runs stages on unchanged tiles, each from its own box. */
export function estimateTiles(
  engine: SamplingEngine,
  job: { tiles: HeadTiles; indices: number[]; stages: StageArrays[] },
): TileResult[] {
  const { kernels } = engine;
  return engine.scratch(() => {
    const stages = writeStages(engine, job.stages);
    const window = kernels.createWindow();
    return job.indices.map((index) =>
      engine.scratch(() => {
        const scene = kernels.plainScene(
          writeTile(engine, job.tiles, index),
          engine.write(tileLabel(job.tiles, index)),
        );
        kernels.alignScene(scene, stages, job.stages.length, window);
        const [estimate, truth] = [kernels.sceneHead(scene), kernels.sceneTruth(scene)].map((head) =>
          readPose(engine, head),
        );
        return { estimate, truth };
      }),
    );
  });
}
