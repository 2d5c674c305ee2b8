import { TrainingError } from '../errors.js';
import type { FaceRow } from '../node/face-row.js';

export type FaceWithYaw = FaceRow & { yaw: number };

/** `learner` names what is being trained. */
export function checkYaws(faces: readonly FaceRow[], learner: string): asserts faces is readonly FaceWithYaw[] {
  if (!Array.isArray(faces) || faces.length === 0) {
    throw new TrainingError('INVALID_TRAINING_DATA', `${learner} needs an array of one face or more.`);
  }
  for (const { yaw, image, origin = image } of faces) {
    if (!Number.isFinite(yaw) || Math.abs(yaw) > 180) {
      throw new TrainingError('INVALID_TRAINING_DATA', `${origin} needs a yaw from -180 to 180 degrees, got ${yaw}.`);
    }
  }
}
