// Which faces each stage looks at, how often, and with what weight.
import type { FaceRow } from '../../node/face-row.js';
import { POSE_STEP, STORED_POSES } from '../../wasm/segmentation-model.js';
import type { FaceWithYaw } from '../yaws.js';

export interface TrainingFace extends FaceWithYaw {
  /** Its group among the masked faces. Faces without a mask, which no forest sees, are in none. */
  fold?: number;
}

export interface PlannedView {
  face: TrainingFace;
  /** The view's place in its stage. */
  index: number;
  mirrored: boolean;
  /** As seen in the view. */
  yaw: number;
}

const MAX_VIEWS_OF_A_FACE = 32;
const PROFILE = (STORED_POSES - 1) * POSE_STEP;

export function storedPoseOf(yaw: number): number {
  return Math.round(Math.min(Math.abs(yaw), PROFILE) / POSE_STEP);
}

/** Deals the masked faces into up to `folds` groups, keeping each person, or failing that each photo, in one. */
export function assignFolds(faces: readonly TrainingFace[], folds: number): TrainingFace[] {
  const people = new Map<string, number>();
  const personOf = (face: FaceRow): string => face.subject ?? face.image;
  for (const face of faces)
    if (face.mask && !people.has(personOf(face))) people.set(personOf(face), people.size % folds);
  return faces.map((face) => ({
    ...face,
    fold: folds > 1 && people.size > 1 ? people.get(personOf(face)) : undefined,
  }));
}

/**
 * About `total` views, with more of each face in a rare pose. `turn`, from 0 to 1, changes which faces are left out
 * when there are too few views for all. With `oneSided`, views beyond the frontal pose's rivals all face one way.
 */
export function planViews(
  faces: readonly TrainingFace[],
  total: number,
  turn: number,
  oneSided = false,
): PlannedView[] {
  const crowds = new Array<number>(STORED_POSES).fill(0);
  for (const { yaw } of faces) crowds[storedPoseOf(yaw)]++;
  const scale = total / crowds.reduce((sum, crowd) => sum + Math.sqrt(crowd), 0);
  const views: PlannedView[] = [];
  let owed = turn;
  for (const face of faces) {
    owed += Math.min(scale / Math.sqrt(crowds[storedPoseOf(face.yaw)]), MAX_VIEWS_OF_A_FACE);
    for (; owed >= 1; owed--) {
      const index = views.length;
      const period = !oneSided || storedPoseOf(face.yaw) === 0 ? 2 : 4;
      const mirrored = face.yaw < 0 !== (index % period === 1);
      views.push({ face, index, mirrored, yaw: mirrored ? -face.yaw : face.yaw });
    }
  }
  return views;
}

/** Views further than this from a pose are not its rivals: its forest does not take them for its own anyway. */
const RIVAL_REACH = 60;

/** Each view's weight, from 0 to 255, as one of the pose's own and as a rival. A pose with no views borrows the nearest. */
export function weighViews(
  views: readonly PlannedView[],
  pose: number,
  poseWidth: number,
): { own: number; rival: number }[] {
  const distances = views.map(({ yaw }) => Math.abs(Math.min(Math.max(yaw, -PROFILE), PROFILE) - pose));
  const nearest = distances.reduce((least, distance) => Math.min(least, distance));
  return distances.map((distance) => {
    const likeness = Math.max(1 - (distance - nearest) / poseWidth, 0);
    const nearness = Math.max(1 - (distance - nearest) / RIVAL_REACH, 0.25);
    return { own: Math.round(255 * likeness), rival: Math.round(255 * (1 - likeness) * nearness) };
  });
}
