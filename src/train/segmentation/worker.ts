// The trainer's tasks. Each depends on its input alone, and writes samples into shared arrays.
import { checkBox } from '../../input/box.js';
import { checkImage } from '../../input/image.js';
import { decodeModel } from '../../model/file.js';
import { readMask } from '../../node/mask-file.js';
import { readImage } from '../../node/read-image.js';
import { loadForests, type ForestArrays, type Forests } from '../../wasm/segmentation-model.js';
import * as kernels from '../../wasm/segmentation-training.js';
import type { Augmented, ContextSamples, Samples, Stream, TrainingEngine } from '../../wasm/segmentation-training.js';
import { trainingEngine } from '../engine.js';
import { augment } from './augment.js';
import type { PlannedView } from './plan.js';
import type { SegmentationSettings } from './settings.js';

/** The views of one photo, each with the place for its samples. */
export interface PhotoJob<Target> extends Stream {
  views: (PlannedView & { target: Target })[];
  settings: SegmentationSettings;
  /** Models that hold the forests so far: one without each fold, then the one of all faces. */
  models: Uint8Array[];
}

const ownEngine = (): Promise<TrainingEngine> => trainingEngine();

let loaded: { stage: number; mark: number; forests: Forests[] } | undefined;

/** Loads a stage's models once for all its photos, in place of the last stage's. */
function forestsFor(
  engine: TrainingEngine,
  { stream: stage, models }: PhotoJob<unknown>,
  fold = models.length - 1,
): Forests {
  if (loaded?.stage !== stage) {
    const mark = loaded?.mark ?? engine.kernels.arenaMark();
    engine.kernels.arenaRewind(mark);
    loaded = { stage, mark, forests: models.map((model) => loadForests(engine, decodeModel(model))) };
  }
  return loaded.forests[fold];
}

async function eachView<Target>(
  job: PhotoJob<Target>,
  needsMask: boolean,
  work: (engine: TrainingEngine, view: Augmented, mask: Uint8Array, planned: PhotoJob<Target>['views'][number]) => void,
): Promise<void> {
  const engine = await ownEngine();
  const photo = checkImage(await readImage(job.views[0].face.image));
  let mask: { path?: string; data: Uint8Array } = { data: new Uint8Array() };
  for (const planned of job.views) {
    const path = planned.face.mask;
    checkBox(planned.face.box, photo);
    if (needsMask && path !== mask.path) mask = { path, data: (await readMask(path as string, photo)).data };
    work(
      engine,
      augment(engine, photo, planned, job.settings, { seed: job.seed, stream: job.stream + planned.index }),
      mask.data,
      planned,
    );
  }
}

export function samplePatches(job: PhotoJob<Samples>): Promise<void> {
  return eachView(job, true, (engine, view, mask, { target }) => kernels.samplePatches(engine, view, mask, target));
}

export function sampleContext(job: PhotoJob<ContextSamples>): Promise<void> {
  return eachView(job, true, (engine, view, mask, { face, target }) =>
    kernels.sampleContext(engine, forestsFor(engine, job, face.fold), view, mask, target),
  );
}

export function collectBallots(job: PhotoJob<Uint8Array>): Promise<void> {
  return eachView(job, false, (engine, view, _, { face, target }) =>
    kernels.collectBallots(engine, forestsFor(engine, job, face.fold), view, target),
  );
}

export function describePoses(job: PhotoJob<Uint8Array>): Promise<void> {
  return eachView(job, false, (engine, view, _, { face, target }) =>
    kernels.describePoses(engine, forestsFor(engine, job, face.fold), view, target),
  );
}

export async function growPoseForest(job: kernels.PoseForestJob): Promise<ForestArrays> {
  return kernels.growPoseForest(await ownEngine(), job);
}

export async function growCrfRound(job: kernels.CrfRoundJob): Promise<ForestArrays> {
  return kernels.growCrfRound(await ownEngine(), job);
}

export async function fitPoseRule(job: kernels.PoseRuleJob): Promise<ReturnType<typeof kernels.fitPoseRule>> {
  return kernels.fitPoseRule(await ownEngine(), job);
}
