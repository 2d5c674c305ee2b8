// What the detector finds at its default threshold. Usage: tsx bench/accuracy/detection.ts DATA
import { createHeadPose, type Face } from 'headpose-forest';
import {
  confidenceAtFalseRate,
  matchDetections,
  scoreDetections,
  scorePose,
  type DetectedPhoto,
  type PoseSample,
} from 'headpose-forest/evaluate';
import { readPointing04, type FaceRow } from 'headpose-forest/node';
import type { Box, RgbImage } from '../adapters/adapter.js';
import { record } from '../support/index.js';
import { backlit, darkened } from './conditions.js';
import { boxedPhotos, dataPath, mean, posedFaces, readRgb } from './sets.js';

const DEFAULT_THRESHOLD = 0.5;
// Everything is kept, so that one pass serves every threshold.
const usual = await createHeadPose({ minConfidence: 0 });
const fine = await createHeadPose({ minConfidence: 0, minFaceSize: 48 });

const [usualPhotos, finePhotos]: DetectedPhoto[][] = [[], []];
for (const { image: file, faces } of await boxedPhotos()) {
  const image = await readRgb(file);
  usualPhotos.push({ faces, detections: usual.detect(image) });
  finePhotos.push({ faces, detections: fine.detect(image) });
}
const scores = scoreDetections(finePhotos, DEFAULT_THRESHOLD);
record('WIDER FACE, faces 48 pixels or taller', {
  faces: scores.faces,
  'found with minFaceSize 48 (%)': 100 * scores.recall,
  'false faces a photo': scores.falsePerPhoto,
  'found at 0.1 false faces (%)': 100 * scoreDetections(finePhotos, confidenceAtFalseRate(finePhotos, 0.1)).recall,
  'false faces a photo at the default size': scoreDetections(usualPhotos, DEFAULT_THRESHOLD).falsePerPhoto,
});
const lenient = confidenceAtFalseRate(usualPhotos, 1) ?? 0;
record('The threshold for one false face a photo', {
  minConfidence: lenient,
  'false faces a photo': scoreDetections(usualPhotos, lenient).falsePerPhoto,
});

/** The detection that matches the face, among those above the lenient threshold. */
function findFace(image: RgbImage, box: Box): Face | undefined {
  const detections = usual.estimate(image).filter(({ confidence }) => confidence >= lenient);
  return detections[matchDetections({ faces: [box], detections }).indexOf(0)];
}

const passes = (face: Face | undefined, threshold = DEFAULT_THRESHOLD): boolean =>
  (face?.confidence ?? -1) >= threshold;
const percentFound = (faces: (Face | undefined)[], threshold?: number): number =>
  100 * mean(faces.map((face) => Number(passes(face, threshold))));

const rows = await posedFaces();
const [plain, dark, glaring]: (Face | undefined)[][] = [[], [], []];
for (const { image: file, box } of rows) {
  const image = await readRgb(file);
  plain.push(findFace(image, box));
  dark.push(findFace(darkened(image), box));
  glaring.push(findFace(backlit(image, box), box));
}
const samples = rows
  .map((truth, index) => ({ truth, estimate: plain[index] }))
  .filter(({ estimate }) => passes(estimate));
record('AFLW2000', {
  'found (%)': percentFound(plain),
  'beyond 60° of yaw (%)': percentFound(plain.filter((_, index) => Math.abs(rows[index].yaw as number) > 60)),
  'darkened (%)': percentFound(dark),
  'backlit (%)': percentFound(glaring),
  'at one false face a photo (%)': percentFound(plain, lenient),
  'pose error on those found (°)': scorePose(samples as PoseSample[]).mean as number,
});

const level = (await readPointing04(dataPath('pointing04'))).filter(({ pitch }: FaceRow) => Math.abs(pitch ?? 0) <= 30);
const pointed = [];
for (const { image, box } of level) pointed.push(findFace(await readRgb(image), box));
record("Pointing'04 within ±30° of tilt", {
  'found (%)': percentFound(pointed),
  'at one false face a photo (%)': percentFound(pointed, lenient),
});
