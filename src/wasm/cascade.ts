import type { Frame } from '../input/image.js';
import { readCascade } from '../model/cascade.js';
import type { Model } from '../model/model.js';
import type { Engine, Pointer } from './engine.js';
import { writeForest } from './forest.js';
import { readHead, regionAround, writeHead, type HeadKernels, type HeadState, type Place } from './head-region.js';
import { loadPlane, type PlaneKernels } from './plane.js';
import { WINDOW_FEATURES, writePointers, writeStages, type StageKernels } from './stages.js';

export interface CascadeKernels extends PlaneKernels, StageKernels, HeadKernels {
  createCascade(
    stages: Pointer,
    count: number,
    judgedAfter: number,
    faceJudge: Pointer,
    errorJudge: Pointer,
    looks: number,
    starts: number,
    enough: number,
  ): Pointer;
  followHead(cascade: Pointer, first: number, window: Pointer, plane: Pointer, head: Pointer): void;
  takeThumbnail(window: Pointer, thumbnail: Pointer): void;
  estimateHead(cascade: Pointer, window: Pointer, plane: Pointer, head: Pointer): number;
}

/** Which of a model's stages to run, and how often to start; see `Cascade` in assembly/cascade/cascade.ts. */
export interface Plan {
  /** Indices of the stages to run before the judges. Those that a user added always follow. */
  stages: number[];
  looks: number;
  starts: number;
  enough: number;
  /** How many of the last stages follow a head from one frame to the next. */
  followed: number;
}

/** How far off a start may be: a frame's motion, a rough pose, or no pose at all. */
export type Start = 'near' | 'rough' | 'frontal';

export interface HeadEstimate extends HeadState {
  confidence: number;
}

/** The confidence that an aligned head is a face. */
export type Judge = (plane: Pointer, head: Pointer) => number;

/** A followed head, with a judge's confidence. */
export interface Sighting extends HeadEstimate {
  thumbnail: Uint8Array;
}

const THUMBNAIL_BYTES = 256;

/** How far from a box's centre pixels are read, in box sizes. */
const REACH = 1.1;

/** A cascade model, loaded into an engine. */
export class Cascade {
  readonly #cascade: Pointer;
  readonly #window: Pointer;
  readonly #firstStage: Record<Start, number>;

  constructor(
    private readonly engine: Engine<CascadeKernels>,
    model: Model,
    planFor: (stages: number) => Plan,
  ) {
    const { stages, judgedAfter, faceJudge, errorJudge } = readCascade(model);
    const plan = planFor(judgedAfter);
    const all = [...engine.read('u32', writeStages(engine, stages, model), stages.length)];
    const chosen = [...plan.stages.map((stage) => all[stage]), ...all.slice(judgedAfter)];
    const [face, error] = [faceJudge, errorJudge].map((judge) =>
      writeForest(engine, judge, { features: WINDOW_FEATURES, model }),
    );
    const list = writePointers(engine, chosen);
    this.#cascade = engine.kernels.createCascade(
      list,
      chosen.length,
      plan.stages.length,
      face,
      error,
      plan.looks,
      plan.starts,
      plan.enough,
    );
    this.#window = engine.kernels.createWindow();
    // The first stage knows only frontal starts.
    const rough = Math.min(1, plan.stages.length - 1);
    this.#firstStage = { near: Math.max(plan.stages.length - plan.followed, rough), rough, frontal: 0 };
  }

  /** Finds the pose of the head that is about at `place`. */
  estimate(frame: Frame, place: Place): HeadEstimate {
    const { engine } = this;
    return engine.scratch(() => {
      const { region, local } = regionAround(place, frame, REACH);
      const head = writeHead(engine, local);
      const confidence = engine.kernels.estimateHead(
        this.#cascade,
        this.#window,
        loadPlane(engine, frame, region),
        head,
      );
      const { pose, place: found } = readHead(engine, head, region);
      return { pose, place: found, confidence };
    });
  }

  /** Starts from a known rotation, and runs only the stages that it needs. `judge` sees the head as they leave it. */
  follow(frame: Frame, place: Place, quaternion: readonly number[], start: Start, judge: Judge): Sighting {
    const { engine } = this;
    return engine.scratch(() => {
      const { region, local } = regionAround(place, frame, REACH);
      const [head, plane] = [
        writeHead(engine, local, start === 'frontal' ? undefined : quaternion),
        loadPlane(engine, frame, region),
      ];
      engine.kernels.followHead(this.#cascade, this.#firstStage[start], this.#window, plane, head);
      const thumbnail = engine.allocate(THUMBNAIL_BYTES);
      engine.kernels.takeThumbnail(this.#window, thumbnail);
      const { pose, place: found } = readHead(engine, head, region);
      const confidence = judge(plane, head);
      return { pose, place: found, confidence, thumbnail: engine.read('u8', thumbnail, THUMBNAIL_BYTES) };
    });
  }
}
