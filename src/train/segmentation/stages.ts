// The stages of training: the paper's forests, their calibration, the CRF's rounds and the learned pose rule.
import { TrainingError } from '../../errors.js';
import { encodeModel } from '../../model/file.js';
import type { NumberArray } from '../../model/model.js';
import { rowsByPhoto } from '../../node/face-row.js';
import { POSE_FEATURES, POSE_STEP, STORED_POSES, type ForestArrays } from '../../wasm/segmentation-model.js';
import {
  BALLOT_BYTES,
  CONTEXT_RECORD_BYTES,
  fitGains,
  scaleParts,
  type TrainingEngine,
  PATCH_RECORD_BYTES,
  SCORE_BYTES,
  type Samples,
} from '../../wasm/segmentation-training.js';
import { trainingEngine } from '../engine.js';
import { sharedBytes, type TrainingRun } from '../run.js';
import { planViews, storedPoseOf, weighViews, type PlannedView, type TrainingFace } from './plan.js';
import type { SegmentationSettings } from './settings.js';
import type * as Tasks from './worker.js';

export type Run = TrainingRun<SegmentationSettings, typeof Tasks>;
export type Arrays = Record<string, NumberArray>;

const MAX_SAMPLE_BYTES = 3e9;
const FOREST_SEARCH = { lines: 2, searchSamples: 400, minGain: 1 };
const CRF_SEARCH = { lines: 2, minLeaf: 40 };

/** Each stage has its own range of random streams. */
function streamsOf(stage: number): number {
  return stage * 2 ** 24;
}

function named(name: string, arrays: object): Arrays {
  return Object.fromEntries(Object.entries(arrays).map(([part, array]) => [`${name}.${part}`, array as NumberArray]));
}

/** Shared bytes for `views`, and each view's part of them. */
function sharedParts(
  views: PlannedView[],
  bytesEach: number,
): [all: Uint8Array, part: (view: PlannedView) => Uint8Array] {
  if (views.length * bytesEach > MAX_SAMPLE_BYTES) {
    const need = `${views.length * bytesEach} bytes, and the limit is ${MAX_SAMPLE_BYTES}`;
    throw new TrainingError('INVALID_TRAINING_DATA', `one stage's samples would take ${need}. Ask for fewer views.`);
  }
  const all = sharedBytes(views.length * bytesEach);
  return [all, ({ index }) => all.subarray(index * bytesEach, (index + 1) * bytesEach)];
}

/** Jobs that decode each photo once. `forests` holds the arrays of each fold's forests, and then of the final ones. */
function photoJobs<Target>(
  run: Run,
  stage: number,
  views: PlannedView[],
  targetOf: (view: PlannedView) => Target,
  forests: Arrays[] = [],
  crfRounds = 0,
): Tasks.PhotoJob<Target>[] {
  const metadata = { settings: { ...run.settings, crfRounds }, data: '', terms: '' };
  const models = forests.map((arrays) => {
    const file = encodeModel({ kind: 'segmentation', metadata, arrays });
    const shared = sharedBytes(file.length);
    shared.set(file);
    return shared;
  });
  const photos = rowsByPhoto(views.map(({ face }) => face));
  return photos.map(([, indices]) => ({
    views: indices.map((index) => ({ ...views[index], target: targetOf(views[index]) })),
    settings: run.settings,
    models,
    seed: run.seed,
    stream: streamsOf(stage),
  }));
}

/** The forests of 0° to 90°: once without each fold, and last on all faces. */
export async function trainPoseForests(run: Run, faces: TrainingFace[]): Promise<Arrays[]> {
  const { settings } = run;
  const views = planViews(faces, settings.views, 0.5, true);
  const [, records] = sharedParts(views, settings.patchesPerView * PATCH_RECORD_BYTES);
  const [, labels] = sharedParts(views, settings.patchesPerView);
  const samplesOf = (view: PlannedView): Samples => ({ records: records(view), labels: labels(view) });
  let sampling: Promise<unknown> | undefined;

  async function grow(fold: number, pose: number): Promise<ForestArrays> {
    await (sampling ??= run.map('patches', photoJobs(run, 0, views, samplesOf), (job) =>
      run.task('samplePatches', job),
    ));
    const others = views.filter(({ face }) => face.fold !== fold);
    const usable = others.length > 0 ? others : views;
    const weights = weighViews(usable, pose * POSE_STEP, settings.poseWidth);
    return run.task('growPoseForest', {
      ...FOREST_SEARCH,
      views: usable
        .map((view, index) => ({ ...samplesOf(view), ...weights[index] }))
        .filter(({ own, rival }) => own + rival > 0),
      trees: settings.trees,
      depth: settings.depth,
      minLeaf: settings.minLeaf,
      ownSamples: settings.patchesPerTree,
      rivalSamples: Math.round(settings.patchesPerTree * settings.rivals),
      seed: run.seed,
      stream: streamsOf(1) + (fold * STORED_POSES + pose) * settings.trees,
    });
  }

  const folds = faces.reduce((most, { fold = -1 }) => Math.max(most, fold + 1), 0);
  const jobs = Array.from({ length: (folds + 1) * STORED_POSES }, (_, job) => [
    Math.floor(job / STORED_POSES),
    job % STORED_POSES,
  ]);
  const forests = await run.map('pose forests', jobs, async ([fold, pose]) =>
    named(`pose${pose * POSE_STEP}`, await run.checkpoint.step(`forest ${fold} ${pose}`, () => grow(fold, pose))),
  );
  return Array.from({ length: folds + 1 }, (_, fold) =>
    Object.assign({}, ...forests.slice(fold * STORED_POSES, (fold + 1) * STORED_POSES)),
  );
}

/** Scales each pose's forests, so that none wins more than its share of Algorithm 1's votes. */
export async function calibrateForests(run: Run, faces: TrainingFace[], forests: Arrays[]): Promise<Arrays[]> {
  const engine: TrainingEngine = await trainingEngine();
  const gains = await run.checkpoint.step('calibration', async () => {
    const views = planViews(faces, run.settings.calibrationViews, 0.5);
    const [ballots, ballotsOf] = sharedParts(views, BALLOT_BYTES);
    await run.map('calibration', photoJobs(run, 3, views, ballotsOf, forests), (job) =>
      run.task('collectBallots', job),
    );
    const poses = Uint8Array.from(views, ({ yaw }) => storedPoseOf(yaw));
    return fitGains(engine, ballots, poses, run.settings.partGain);
  });
  run.report(`gains of the forests from 0° to 90°: ${Array.from(gains, (gain) => gain.toFixed(2)).join(', ')}`);
  return forests.map((arrays) => {
    const scaled = Array.from(gains, (gain, pose) => {
      const name = `pose${pose * POSE_STEP}.leaves`;
      return [name, scaleParts(engine, arrays[name] as Int8Array, gain)] as const;
    });
    return { ...arrays, ...Object.fromEntries(scaled) };
  });
}

/** One more round of the CRF's unary term. `forests` holds the earlier rounds. */
export async function trainCrfRound(
  run: Run,
  faces: TrainingFace[],
  forests: Arrays[],
  round: number,
): Promise<Arrays> {
  const { settings } = run;
  const name = `CRF round ${round + 1} of ${settings.crfRounds}`;
  const stage = 4 + 2 * round;
  const trees = await run.checkpoint.step(name, async () => {
    const views = planViews(faces, settings.crfViews, (0.5 + round * 0.38) % 1);
    const [records, labels, scores] = [CONTEXT_RECORD_BYTES, 1, SCORE_BYTES].map((bytes) =>
      sharedParts(views, settings.nodesPerView * bytes),
    );
    const jobs = photoJobs(
      run,
      stage,
      views,
      (view) => ({ records: records[1](view), labels: labels[1](view), scores: scores[1](view) }),
      forests,
      round,
    );
    await run.map(`${name}: nodes`, jobs, (job) => run.task('sampleContext', job));
    const job = {
      ...CRF_SEARCH,
      samples: { records: records[0], labels: labels[0], scores: scores[0] },
      trees: settings.crfTrees,
      depth: settings.crfDepth,
      rate: settings.crfRate,
      searchSamples: settings.crfSearch,
      minGain: settings.crfMinGain,
      seed: run.seed,
      stream: streamsOf(stage + 1),
    };
    return (await run.map(`${name}: trees`, [job], (only) => run.task('growCrfRound', only)))[0];
  });
  return named(`crf${round}`, trees);
}

export async function trainPoseRule(run: Run, faces: TrainingFace[], forests: Arrays[]): Promise<Arrays> {
  const { ruleViews, descriptorsPerView, ruleEpochs: epochs, ruleSpread: spread, ruleDecay: decay } = run.settings;
  const rule = await run.checkpoint.step('pose rule', async () => {
    const views = planViews(faces, ruleViews, 0.5);
    const [descriptors, descriptorsOf] = sharedParts(views, descriptorsPerView * POSE_FEATURES);
    const settings = { ...run.settings, jitter: run.settings.ruleJitter };
    const jobs = photoJobs(run, 2, views, descriptorsOf, forests);
    await run.map('pose rule: faces', jobs, (job) => run.task('describePoses', { ...job, settings }));
    const yaws = new Float32Array(
      views.flatMap(({ yaw }) => Array.from({ length: descriptorsPerView }, (_, copy) => (copy % 2 ? -yaw : yaw))),
    );
    const job = { descriptors, yaws, epochs, spread, decay, trust: run.settings.ruleTrust, seed: run.seed };
    return (await run.map('pose rule: fit', [job], (only) => run.task('fitPoseRule', only)))[0];
  });
  return named('rule', rule);
}
