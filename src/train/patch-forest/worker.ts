import { messageOf, UsageError } from '../../errors.js';
import { checkBox } from '../../input/box.js';
import { checkImage } from '../../input/image.js';
import type { PatchTrees } from '../../model/patch-forest.js';
import type { FaceRow } from '../../node/face-row.js';
import { readImage } from '../../node/read-image.js';
import * as wasm from '../../wasm/patch-forest-training.js';
import { trainingEngine } from '../engine.js';
import { sharedBytes } from '../run.js';

interface CutJob {
  /** The faces of each photo. */
  photos: FaceRow[][];
  settings: wasm.PatchForestSettings;
}

/** Returns the faces in order, with their pixels in one shared buffer. */
export async function cutFaces({ photos, settings }: CutJob): Promise<wasm.Surround[]> {
  const engine = await trainingEngine<wasm.PatchTrainingKernels>();
  const surrounds: wasm.Surround[] = [];
  for (const faces of photos) {
    const frame = checkImage(await readImage(faces[0].image));
    for (const { box, yaw = 0, image, origin = image } of faces) {
      try {
        checkBox(box, frame);
      } catch (error) {
        throw new UsageError('INVALID_BOX', `${origin}: ${messageOf(error)}`);
      }
      surrounds.push(wasm.cutSurround(engine, frame, { box, yaw }, settings));
    }
  }
  const shared = sharedBytes(surrounds.reduce((sum, { pixels }) => sum + pixels.length, 0));
  let end = 0;
  return surrounds.map((surround) => {
    const pixels = shared.subarray(end, (end += surround.pixels.length));
    pixels.set(surround.pixels);
    return { ...surround, pixels };
  });
}

export async function growTree(job: wasm.TreeJob): Promise<PatchTrees> {
  return wasm.growTree(await trainingEngine(), job);
}
