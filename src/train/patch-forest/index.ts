import { TrainingError, UsageError } from '../../errors.js';
import { checkOptions, integerFrom, numberFrom, ofType } from '../../input/options.js';
import { DEPTH_RULE, TREES_RULE, type PatchTrees } from '../../model/patch-forest.js';
import { rowsByPhoto, type FaceRow } from '../../node/face-row.js';
import { countClassSizes, type PatchForestSettings } from '../../wasm/patch-forest-training.js';
import { trainingEngine } from '../engine.js';
import { TrainingRun, type Trainer } from '../run.js';
import { TRAINING_RULES, type TrainingOptions } from '../types.js';
import { checkYaws } from '../yaws.js';
import type * as Tasks from './worker.js';

export type { PatchForestSettings };

/** The defaults are those of Valle et al. 2016, section 3.3, which does not mirror or jitter. */
const TRAINER: Trainer<PatchForestSettings> = {
  kind: 'patch-forest',
  worker: new URL('./worker.js', import.meta.url),
  defaults: {
    trees: 20,
    depth: 15,
    facesPerTree: 9100,
    patchesPerFace: 20,
    tests: 2000,
    thresholds: 25,
    minLeaf: 20,
    maxVariance: 400,
    mirror: true,
    boxJitter: 0.12,
    rollJitter: 15,
  },
  rules: {
    trees: TREES_RULE,
    depth: DEPTH_RULE,
    facesPerTree: integerFrom(13, 1_000_000),
    patchesPerFace: integerFrom(1, 1000),
    tests: integerFrom(1, 1_000_000),
    thresholds: integerFrom(1, 31),
    minLeaf: integerFrom(1, 500),
    maxVariance: numberFrom(0, 8100),
    mirror: ofType('boolean'),
    boxJitter: numberFrom(0, 0.25),
    rollJitter: numberFrom(0, 45),
  },
};

/** A patch takes 2,432 bytes of a worker's 4 GB. */
const MAX_PATCHES_PER_TREE = 1_000_000;
const PHOTOS_PER_TASK = 64;

function joinTrees(trees: PatchTrees[]): PatchTrees {
  const join = (name: keyof PatchTrees): number[] => trees.flatMap((tree) => Array.from(tree[name]));
  return {
    kinds: Uint8Array.from(join('kinds')),
    tests: Uint8Array.from(join('tests')),
    thresholds: Int16Array.from(join('thresholds')),
    votes: Uint8Array.from(join('votes')),
  };
}

/** Trains the forest of Valle et al. 2016 on faces that have a box and a yaw, and resolves to a model file's bytes. */
export async function trainPatchForest(
  faces: readonly FaceRow[],
  options: TrainingOptions<PatchForestSettings> = {},
): Promise<Uint8Array> {
  checkOptions(options, TRAINING_RULES);
  const run = new TrainingRun<PatchForestSettings, typeof Tasks>(TRAINER, options);
  const { settings, seed, checkpoint } = run;
  const patches = settings.facesPerTree * settings.patchesPerFace;
  if (patches > MAX_PATCHES_PER_TREE) {
    throw new UsageError(
      'INVALID_OPTION',
      `facesPerTree × patchesPerFace is ${patches}; the limit is ${MAX_PATCHES_PER_TREE}.`,
    );
  }
  checkYaws(faces, 'the patch forest');
  try {
    const photos = rowsByPhoto(faces).map(([, indices]) => indices.map((index) => faces[index]));
    const batches = Array.from({ length: Math.ceil(photos.length / PHOTOS_PER_TASK) }, (_, batch) =>
      photos.slice(batch * PHOTOS_PER_TASK, (batch + 1) * PHOTOS_PER_TASK),
    );
    const cut = await run.map('reading photos', batches, (batch) => run.task('cutFaces', { photos: batch, settings }));
    const job = {
      faces: cut.flat(),
      yaws: Float32Array.from(photos.flat(), ({ yaw }) => yaw),
      settings,
      seed,
    };
    checkpoint.dependOn(job.yaws);
    for (const { pixels, ...geometry } of job.faces) [geometry, pixels].forEach((part) => checkpoint.dependOn(part));

    const trees = await run.map('growing trees', Array.from({ length: settings.trees }), (_, tree) =>
      checkpoint.step(`tree ${tree}`, () => run.task('growTree', { ...job, tree })),
    );
    const forest = joinTrees(trees);
    if (forest.votes.length === 0) {
      const advice = 'Give it more faces or depth, or raise maxVariance.';
      throw new TrainingError('INVALID_TRAINING_DATA', `the variance filter removed every leaf. ${advice}`);
    }
    return run.encode({ ...forest, classSizes: countClassSizes(await trainingEngine(), job.yaws, settings.mirror) });
  } finally {
    await run.close();
  }
}
