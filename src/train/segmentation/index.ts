import { stat } from 'node:fs/promises';
import pMap from 'p-map';
import { TrainingError } from '../../errors.js';
import { checkOptions } from '../../input/options.js';
import type { FaceRow } from '../../node/face-row.js';
import { POSE_STEP } from '../../wasm/segmentation-model.js';
import { TrainingRun, type Trainer } from '../run.js';
import { TRAINING_RULES, type TrainingOptions } from '../types.js';
import { checkYaws } from '../yaws.js';
import { assignFolds } from './plan.js';
import { SEGMENTATION_DEFAULTS, SEGMENTATION_RULES, type SegmentationSettings } from './settings.js';
import { calibrateForests, trainCrfRound, trainPoseForests, trainPoseRule, type Arrays, type Run } from './stages.js';

export type { SegmentationSettings };

const TRAINER: Trainer<SegmentationSettings> = {
  kind: 'segmentation',
  worker: new URL('./worker.js', import.meta.url),
  defaults: SEGMENTATION_DEFAULTS,
  rules: SEGMENTATION_RULES,
};

/** Changes when the file does. Whoever opens a missing file reports it. */
async function stampOf(file: string): Promise<unknown> {
  const stats = await stat(file).catch(() => undefined);
  return [stats?.size, stats?.mtimeMs];
}

/**
 * Trains the forests of Khan et al. 2017, the CRF and the pose rule, and resolves to a model file's bytes.
 * Every face needs a yaw. Those with a mask train all three; the others train only the pose rule.
 */
export async function trainSegmentation(
  rows: readonly FaceRow[],
  options: TrainingOptions<SegmentationSettings> = {},
): Promise<Uint8Array> {
  checkOptions(options, TRAINING_RULES);
  const run: Run = new TrainingRun(TRAINER, options);
  checkYaws(rows, 'segmentation');
  const faces = assignFolds(rows, run.settings.folds);
  const masked = faces.filter(({ mask }) => mask !== undefined);
  if (masked.length === 0) {
    throw new TrainingError('INVALID_TRAINING_DATA', 'segmentation needs one face or more with a mask.');
  }
  const files = faces.flatMap(({ image, mask }) => [image, mask ?? []].flat());
  run.checkpoint.dependOn([faces, await pMap(new Set(files), stampOf, { concurrency: 16 })]);
  try {
    const forests = await calibrateForests(run, masked, await trainPoseForests(run, masked));
    const rule = await trainPoseRule(run, faces, forests);
    const crf: Arrays = {};
    for (let round = 0; round < run.settings.crfRounds; round++) {
      const earlier = forests.map((arrays) => ({ ...arrays, ...crf }));
      Object.assign(crf, await trainCrfRound(run, masked, earlier, round));
    }
    const discrete = faces.every(({ yaw }) => yaw % POSE_STEP === 0);
    return run.encode({ ...forests.at(-1), ...crf, ...rule }, { discrete });
  } finally {
    await run.close();
  }
}
