// The worker's side of going through whole photos.
import { boxOfHead } from '../../cascade/head-box.js';
import { verifyHits } from '../../detector/candidates.js';
import { fullSearch } from '../../detector/search.js';
import type { DetectedPhoto } from '../../evaluate/detection.js';
import { intersectionOverUnion, type Box } from '../../input/box.js';
import { checkImage } from '../../input/image.js';
import type { DetectorArrays } from '../../model/detector.js';
import { readImage } from '../../node/read-image.js';
import { minePhoto, type Mined, type Mining, type MiningKernels } from '../../wasm/detector-sampling.js';
import { LoadedDetector } from '../../wasm/detector.js';
import type { Place } from '../../wasm/head-region.js';
import { trainingEngine } from '../engine.js';

/** A photo in which every face is boxed. */
export interface BoxedPhoto {
  image: string;
  faces: Box[];
}

function isFaceAmong(faces: Box[], { x, y, size }: Place): boolean | undefined {
  const box = { x: x - 0.44 * size, y: y - 0.56 * size, width: 0.88 * size, height: 1.12 * size };
  let overlap = 0;
  for (const face of faces) overlap = Math.max(overlap, intersectionOverUnion(face, box));
  return overlap < 0.15 ? false : overlap > 0.5 ? true : undefined;
}

export async function minePhotos(job: Mining & { photos: BoxedPhoto[]; stream: number }): Promise<Mined[]> {
  const engine = await trainingEngine<MiningKernels>();
  const mined: Mined[] = [];
  for (const [index, { image, faces }] of job.photos.entries()) {
    const frame = checkImage(await readImage(image));
    const stream = job.stream + index;
    // Each pass scans a photo at other scales, and so finds other windows. Large photos are not searched finely.
    const minFaceSize =
      Math.max(Math.min(frame.width, frame.height) / 24, 26) * (1 + ((stream * 7 + (stream >> 24) * 5) % 13) / 20);
    const search = fullSearch(frame, job.detector.scan.headPixels, minFaceSize);
    mined.push(...minePhoto(engine, job, { frame, search, stream, isFace: (place) => isFaceAmong(faces, place) }));
  }
  return mined;
}

export interface Trial {
  detector: DetectorArrays;
  photos: BoxedPhoto[];
  /** Each is tried in turn; undefined is the default. */
  minFaceSizes: (number | undefined)[];
}

/** Detections for each photo and size, with the gates' sum as their confidence. */
export async function tryDetector({ detector, photos, minFaceSizes }: Trial): Promise<DetectedPhoto[][]> {
  const engine = await trainingEngine<MiningKernels>();
  const results: DetectedPhoto[][] = [];
  for (const { image, faces } of photos) {
    const frame = checkImage(await readImage(image));
    const detectFrom = (minFaceSize?: number): DetectedPhoto => {
      const loaded = new LoadedDetector(engine, detector);
      const found = loaded.search(frame, fullSearch(frame, loaded.headPixels, minFaceSize), verifyHits);
      return {
        faces,
        detections: found.map((candidate) => ({ box: boxOfHead(candidate), confidence: candidate.logOdds })),
      };
    };
    results.push(engine.scratch(() => minFaceSizes.map(detectFrom)));
  }
  return results;
}
