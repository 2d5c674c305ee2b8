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
  variedScene(tile: Pointer, label: Pointer, texture: Pointer, turning: number, random: Pointer): Pointer;
  alignScene(scene: Pointer, stages: Pointer, count: number, window: Pointer): void;
  sceneHead(scene: Pointer): Pointer;
  sceneTruth(scene: Pointer): Pointer;
  sceneError(scene: Pointer): number;
  copyFeatures(window: Pointer, target: Pointer): void;
  sampleStage(scene: Pointer, window: Pointer, span: number, noise: number, random: Pointer, features: Pointer, target: Pointer): number;
}

/** Where random scenes come from. */
export interface SceneSource {
  tiles: HeadTiles;
  /** Tile indices to draw from; a tile that stands twice is drawn twice as often. */
  urn: Uint32Array;
  turning: number;
  seed: number;
}

/** Samples `start` to `end` of a table. Each has its own random stream, counted from `stream`. */
export interface SampleRange {
  table: SampleTable;
  start: number;
  end: number;
  stream: number;
}

export interface StageSampling extends SampleRange {
  source: SceneSource;
  stages: StageArrays[];
  span: number;
  noise: number;
  /** Receives each sample's turn. */
  turns: Float32Array;
}

type SamplingEngine = Engine<SamplingKernels>;

export function drawScene(engine: SamplingEngine, { tiles, urn, turning }: SceneSource, random: Pointer): Pointer {
  const { kernels } = engine;
  const draw = (): number => urn[kernels.randomBelow(random, urn.length)];
  const index = draw();
  const label = engine.write(tileLabel(tiles, index));
  return kernels.variedScene(writeTile(engine, tiles, index), label, writeTile(engine, tiles, draw()), turning, random);
}

export function sampleStage(engine: SamplingEngine, job: StageSampling): void {
  const { kernels } = engine;
  const { source, table } = job;
  engine.scratch(() => {
    const stages = writeStages(engine, job.stages);
    const window = kernels.createWindow();
    const features = engine.allocate(WINDOW_FEATURES);
    const target = engine.allocate(TARGET_LENGTH * 4);
    for (let sample = job.start; sample < job.end; sample++) {
      engine.scratch(() => {
        const random = kernels.createRandom(source.seed, job.stream + sample);
        const scene = drawScene(engine, source, random);
        kernels.alignScene(scene, stages, job.stages.length, window);
        job.turns[sample] = kernels.sampleStage(scene, window, job.span, job.noise, random, features, target);
      });
      table.features.set(engine.view('u8', features, WINDOW_FEATURES), sample * WINDOW_FEATURES);
      table.targets.set(engine.view('f32', target, TARGET_LENGTH), sample * TARGET_LENGTH);
    }
  });
}

export interface TileResult {
  estimate: Pose;
  truth: Pose;
  /** The angle between the two, in degrees. */
  geodesic: number;
}

/** Runs stages on unchanged tiles, each from its own box. */
export function estimateTiles(engine: SamplingEngine, job: { tiles: HeadTiles; indices: number[]; stages: StageArrays[] }): TileResult[] {
  const { kernels } = engine;
  return engine.scratch(() => {
    const stages = writeStages(engine, job.stages);
    const window = kernels.createWindow();
    return job.indices.map((index) =>
      engine.scratch(() => {
        const scene = kernels.plainScene(writeTile(engine, job.tiles, index), engine.write(tileLabel(job.tiles, index)));
        kernels.alignScene(scene, stages, job.stages.length, window);
        const [estimate, truth] = [kernels.sceneHead(scene), kernels.sceneTruth(scene)].map((head) => readPose(engine, head));
        return { estimate, truth, geodesic: kernels.sceneError(scene) };
      }),
    );
  });
}
