// `headpose eval --detect`: finds the faces of a table's photos, and scores the finding.
import {
  matchDetections,
  scoreDetections,
  SMALLEST_SCORED_FACE,
  type DetectedPhoto,
  type DetectionScores,
} from '../evaluate/detection.js';
import { percent, type Summary } from '../evaluate/summary.js';
import type { Detection } from '../estimator/estimator.js';
import { rowsByPhoto, type FaceRow } from '../node/face-row.js';
import type { Pool } from '../node/pool.js';
import { estimatePhotos, type Photo } from './batch.js';
import { reportError } from './terminal.js';

const PROFILE_YAW = 60;

export interface Finding extends DetectionScores {
  /** The share found of the faces beyond 60° of yaw, if the table has any. */
  profileRecall?: number;
}

/** `pairs` has each row that was found, with its face. */
export async function findRows<Face extends Detection>(
  pool: Pool<Face>,
  rows: readonly FaceRow[],
): Promise<{ detection: Finding; pairs: [FaceRow, Face][] }> {
  const rowsOf = new Map(rowsByPhoto(rows));
  const photos: DetectedPhoto[] = [];
  const pairs: [FaceRow, Face][] = [];
  const profilesFound: boolean[] = [];
  const finish = ({ file, faces }: Photo<Face>): Omit<Photo<Face>, 'image'> => ({ file, faces });
  for await (const result of estimatePhotos(pool, [...rowsOf.keys()], { finish, silent: true })) {
    if ('error' in result) {
      reportError(result.error);
      continue;
    }
    const own = (rowsOf.get(result.file) as number[]).map((index) => rows[index]);
    const detections = result.faces.map(({ box, confidence }) => ({ box, confidence }));
    const photo = { faces: own.map(({ box }) => box), detections };
    const matches = matchDetections(photo);
    photos.push(photo);
    own.forEach((row, index) => {
      if (row.box.height < SMALLEST_SCORED_FACE) return;
      const face: Face | undefined = result.faces[matches.indexOf(index)];
      if (face) pairs.push([row, face]);
      if (Math.abs(row.yaw ?? 0) > PROFILE_YAW) profilesFound.push(face !== undefined);
    });
  }
  const profileRecall = profilesFound.filter(Boolean).length / profilesFound.length;
  return { detection: { ...scoreDetections(photos), ...(profilesFound.length > 0 && { profileRecall }) }, pairs };
}

export function summarizeFinding({ photos, faces, recall, profileRecall, falsePerPhoto }: Finding): Summary {
  const cells = {
    photos: String(photos),
    faces: String(faces),
    ...(faces > 0 && { found: percent(recall) }),
    ...(profileRecall !== undefined && { [`beyond ${PROFILE_YAW}°`]: percent(profileRecall) }),
    'false faces a photo': falsePerPhoto.toFixed(3),
  };
  const title = `Detection of faces ${SMALLEST_SCORED_FACE} pixels or taller`;
  return { title, rows: [Object.keys(cells), Object.values(cells)] };
}
