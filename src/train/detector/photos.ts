// The worker's side of going through whole photos.
import { boxOfHead } from '../../cascade/head-box.js';
import { verifyHits } from '../../detector/candidates.js';
import { fullSearch } from '../../detector/search.js';
import { SMALLEST_SCORED_FACE, type DetectedPhoto } from '../../evaluate/detection.js';
import { intersectionOverUnion, type Box } from '../../input/box.js';
import type { DetectorArrays } from '../../model/detector.js';
import { minePhoto, type Mined, type Mining, type MiningKernels } from '../../wasm/detector-sampling.js';
import { LoadedDetector } from '../../wasm/detector.js';
import type { Place } from '../../wasm/head-region.js';
import { trainingEngine } from '../engine.js';
import { mapPhotos } from '../heads/each-photo.js';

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
  const mined = await mapPhotos(job.photos, (frame, { faces }, index) =>
    Array.from({ length: job.views }, (_, view) => {
      const stream = job.stream + index * job.views + view;
      // Each view scans a photo at other scales, and so finds other windows. Large photos are not searched finely.
      const finest = Math.max(Math.min(frame.width, frame.height) / 24, 26);
      const minFaceSize = finest * (1 + ((stream * 7 + (stream >> 24) * 5) % 13) / 20);
      const search = fullSearch(frame, job.detector.scan.headPixels, minFaceSize);
      return minePhoto(engine, job, { frame, search, stream, isFace: (place) => isFaceAmong(faces, place) });
    }),
  );
  return mined.flat(2);
}

/** Detections in each photo, down to the smallest face that is scored, with the gates' sum as their confidence. */
export async function tryDetector(job: { detector: DetectorArrays; photos: BoxedPhoto[] }): Promise<DetectedPhoto[]> {
  const engine = await trainingEngine<MiningKernels>();
  return mapPhotos(job.photos, (frame, { faces }) => {
    const search = fullSearch(frame, job.detector.scan.headPixels, SMALLEST_SCORED_FACE);
    const found = engine.scratch(() => new LoadedDetector(engine, job.detector).search(frame, search, verifyHits));
    return { faces, detections: found.map((head) => ({ box: boxOfHead(head), confidence: head.logOdds })) };
  });
}
