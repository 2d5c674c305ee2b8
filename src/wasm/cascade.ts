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
  followHead(cascade: Pointer, stages: number, window: Pointer, plane: Pointer, head: Pointer): number;
  seesFace(cascade: Pointer, window: Pointer): number;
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
}

export interface HeadEstimate extends HeadState {
  confidence: number;
}

/** What a tracker needs besides. */
export interface Sighting extends HeadEstimate {
  /** The probability that it is a face at all. */
  presence: number;
  thumbnail: Uint8Array;
}

const THUMBNAIL_BYTES = 256;

/** How far from a box's centre pixels are read, in box sizes. */
const REACH = 1.1;

/** A cascade model, loaded into an engine. */
export class Cascade {
  readonly #cascade: Pointer;
  readonly #window: Pointer;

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

  /** Starts from a known rotation, and runs only the last `stages`. */
  follow(frame: Frame, place: Place, quaternion: readonly number[], stages: number): Sighting {
    const { engine } = this;
    return engine.scratch(() => {
      const { kernels } = engine;
      const { region, local } = regionAround(place, frame, REACH);
      const head = writeHead(engine, local, quaternion);
      const confidence = kernels.followHead(
        this.#cascade,
        stages,
        this.#window,
        loadPlane(engine, frame, region),
        head,
      );
      const thumbnail = engine.allocate(THUMBNAIL_BYTES);
      kernels.takeThumbnail(this.#window, thumbnail);
      const presence = kernels.seesFace(this.#cascade, this.#window);
      return {
        confidence,
        presence,
        thumbnail: engine.read('u8', thumbnail, THUMBNAIL_BYTES),
        // Last: V8 makes a new shape, which outlives the frame, each time that keys are added after a leading spread.
        ...readHead(engine, head, region),
      };
    });
  }
}
