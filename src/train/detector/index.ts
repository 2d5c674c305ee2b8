import shippedCascade from '#files/cascade';
import { TrainingError } from '../../errors.js';
import { confidenceAtFalseRate, scoreDetections, SMALLEST_SCORED_FACE } from '../../evaluate/detection.js';
import { intersectionOverUnion } from '../../input/box.js';
import { detectorArrays, type DetectorArrays } from '../../model/detector.js';
import { rowsByPhoto, type FaceRow } from '../../node/face-row.js';
import { heldOutPhotos, loadHeads, presentTiles, urnByPose } from '../heads/load-heads.js';
import { checkHeadTraining, loadBase, termsWith, type HeadTrainingOptions } from '../heads/options.js';
import { chunksOf, TrainingRun } from '../run.js';
import { ALIGNING_STAGES, trainGate } from './gates.js';
import type { DetectorRun } from './lessons.js';
import type { BoxedPhoto } from './photos.js';
import { chooseFloors, trainScan, type Pruning } from './scan.js';
import { DETECTOR_RULES, detectorDefaults, type DetectorSettings } from './settings.js';

export type { DetectorSettings };

/** Smaller faces are too blurred to learn from. They still keep their places from being mined. */
const SMALLEST_TAUGHT_FACE = 32;

/** Once the gates are trained, the floors rise. The faces that this drops are nearly all ones that the last gate would. */
const FINAL_PRUNING: Pruning = { recall: 0.875, earlyLoss: 0.01 };
const LOWEST_GATE_FLOORS = [-2.1, -1.5, -4];

/** Photos with a row that has no angles are taken to have every face boxed. If there are none, all photos are. */
function sortRows(rows: readonly FaceRow[]): { taught: FaceRow[]; boxed: BoxedPhoto[] } {
  const photos = rowsByPhoto(rows).map(([image, indices]) => ({ image, own: indices.map((index) => rows[index]) }));
  const isBare = (row: FaceRow): boolean => row.yaw === undefined;
  const anyBare = rows.some(isBare);
  const taught = photos.flatMap(({ own }) => {
    const posed = own.filter((row) => !isBare(row));
    const isNew = ({ box }: FaceRow): boolean => posed.every((other) => intersectionOverUnion(other.box, box) < 0.3);
    return [...posed, ...own.filter((row) => isBare(row) && row.box.height >= SMALLEST_TAUGHT_FACE && isNew(row))];
  });
  const boxed = photos.flatMap(({ image, own }) => {
    const faces = (anyBare ? own.filter(isBare) : own).map(({ box }) => box);
    return faces.length > 0 ? [{ image, faces }] : [];
  });
  return { taught, boxed };
}

/** The gates' sum that gives the wanted rate of false faces on photos that no forest has seen. */
async function calibrate(run: DetectorRun, detector: DetectorArrays, photos: BoxedPhoto[]): Promise<number> {
  const chunks = chunksOf(photos, 16);
  const tried = (
    await run.map('threshold', chunks, (chunk) => run.task('tryDetector', { detector, photos: chunk }))
  ).flat();
  const threshold = confidenceAtFalseRate(tried, run.settings.falsePerPhoto) ?? 0;
  const { faces, recall, falsePerPhoto } = scoreDetections(tried, threshold);
  const found = `${(100 * recall).toFixed(1)}% of ${faces} faces found, with ${falsePerPhoto.toFixed(2)} false a photo`;
  if (faces > 0) run.report(`on ${photos.length} held-out photos, from ${SMALLEST_SCORED_FACE} pixels up: ${found}`);
  return threshold;
}

/**
 * Trains a face detector. It aligns its candidates with the first stages of `base`, by default the shipped cascade,
 * which also finds the heads in rows that have only a box. Resolves to the model file's bytes.
 */
export async function trainDetector(
  faces: readonly FaceRow[],
  options: HeadTrainingOptions<DetectorSettings> = {},
): Promise<Uint8Array> {
  checkHeadTraining(faces, options);
  const base = await loadBase(options.base ?? shippedCascade);
  const { taught, boxed } = sortRows(faces);
  const run: DetectorRun = new TrainingRun(
    {
      kind: 'detector',
      defaults: detectorDefaults(taught.length),
      rules: DETECTOR_RULES,
      worker: new URL('./worker.js', import.meta.url),
    },
    { ...options, terms: termsWith(base, options.terms) },
  );
  const { settings, seed, checkpoint } = run;
  try {
    const held = heldOutPhotos(faces, settings.validation);
    const kept = taught.filter(({ image }) => !held.has(image));
    const { tiles } = await loadHeads(run, kept, { base: base.bytes });
    const present = presentTiles(tiles);
    const empty = (options.negatives ?? []).map((image) => ({ image, faces: [] }));
    const photos = [...boxed.filter(({ image }) => !held.has(image)), ...empty];
    if (present.length === 0 || photos.length === 0) {
      const needs = `faces of ${SMALLEST_TAUGHT_FACE} pixels or more, and photos to find false faces in`;
      throw new TrainingError(
        'INVALID_TRAINING_DATA',
        `a detector needs ${needs}; there are ${present.length} and ${photos.length}.`,
      );
    }
    checkpoint.dependOn(base.bytes);
    checkpoint.dependOn(photos);
    const material = { source: { tiles, urn: urnByPose(tiles, present, 0.5), hardship: 0.4, seed }, photos };

    const { scan, traces } = await checkpoint.step('scan', () => trainScan(run, material));
    const detector: DetectorArrays = { scan, stages: base.stages.slice(0, ALIGNING_STAGES), gates: [], threshold: 0 };
    for (let gate = 0; gate <= detector.stages.length; gate++) {
      detector.gates.push(await checkpoint.step(`gate ${gate}`, () => trainGate(run, material, detector)));
    }
    scan.floors = chooseFloors(traces, FINAL_PRUNING);
    detector.gates.forEach((gate, index) => (gate.floor = Math.max(gate.floor, LOWEST_GATE_FLOORS[index])));
    const threshold = await calibrate(
      run,
      detector,
      boxed.filter(({ image }) => held.has(image)),
    );
    return run.encode(detectorArrays({ ...detector, threshold }));
  } finally {
    await run.close();
  }
}
