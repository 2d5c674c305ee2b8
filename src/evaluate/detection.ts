import type { Detection } from '../estimator/estimator.js';
import { intersectionOverUnion, type Box } from '../input/box.js';

const MATCH_OVERLAP = 0.3;
/** A detection on a labelled face under this many pixels tall is neither found nor false. */
export const SMALLEST_SCORED_FACE = 48;

export interface DetectedPhoto {
  /** Every face in the photo. */
  faces: readonly Box[];
  detections: readonly Detection[];
}

export interface DetectionScores {
  photos: number;
  /** Labelled faces that are large enough to count. */
  faces: number;
  /** The share of those that was found. */
  recall: number;
  falsePerPhoto: number;
}

/** For each detection, the index of its face or -1. Faces are taken one to one, by the surest detection first. */
export function matchDetections({ faces, detections }: DetectedPhoto): number[] {
  const matches = detections.map(() => -1);
  const free = new Set(faces.keys());
  for (const index of [...detections.keys()].sort((a, b) => detections[b].confidence - detections[a].confidence)) {
    let best = MATCH_OVERLAP;
    for (const face of free) {
      const overlap = intersectionOverUnion(detections[index].box, faces[face]);
      if (overlap >= best) [best, matches[index]] = [overlap, face];
    }
    free.delete(matches[index]);
  }
  return matches;
}

/** The confidences of the detections that found a face that counts, and of the false ones, each highest first. */
function sortDetections(photos: readonly DetectedPhoto[]): { found: number[]; wrong: number[] } {
  const [found, wrong]: number[][] = [[], []];
  for (const photo of photos) {
    matchDetections(photo).forEach((face, index) => {
      const { confidence } = photo.detections[index];
      if (face < 0) wrong.push(confidence);
      else if (photo.faces[face].height >= SMALLEST_SCORED_FACE) found.push(confidence);
    });
  }
  return { found: found.sort((a, b) => b - a), wrong: wrong.sort((a, b) => b - a) };
}

export function scoreDetections(photos: readonly DetectedPhoto[], minConfidence = -Infinity): DetectionScores {
  const { found, wrong } = sortDetections(photos);
  const kept = (confidences: number[]): number =>
    confidences.filter((confidence) => confidence >= minConfidence).length;
  const faces = photos.flatMap((photo) => photo.faces).filter(({ height }) => height >= SMALLEST_SCORED_FACE).length;
  return { photos: photos.length, faces, recall: kept(found) / faces, falsePerPhoto: kept(wrong) / photos.length };
}

/** A confidence that lets through `falsePerPhoto` false faces, or undefined if there are not even that many. */
export function confidenceAtFalseRate(photos: readonly DetectedPhoto[], falsePerPhoto: number): number | undefined {
  const { wrong } = sortDetections(photos);
  const allowed = Math.floor(falsePerPhoto * photos.length);
  if (allowed >= wrong.length) return undefined;
  // Half-way between the last one allowed and the first one too many.
  return (wrong[allowed] + (wrong[allowed - 1] ?? wrong[0] + Math.abs(wrong[0]) * 1e-3 + 1e-9)) / 2;
}
