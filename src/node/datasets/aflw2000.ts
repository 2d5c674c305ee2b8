import pMap from 'p-map';
import type { FaceRow } from '../face-row.js';
import { datasetFiles, readLabels, type DatasetOptions } from './files.js';
import { readMatrices } from './mat-file.js';

/** Published results leave out the faces beyond this. */
const MAX_ANGLE = 99;

function extent(points: number[], axis: number): [start: number, length: number] {
  const values = points.filter((_, index) => index % 3 === axis);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [Number(low.toFixed(1)), Number((high - low).toFixed(1))];
}

/** AFLW2000-3D (Zhu et al. 2016), with boxes tight around the 68 landmarks. */
export async function readAflw2000(folder: string, { onReport }: DatasetOptions = {}): Promise<FaceRow[]> {
  const labels = await datasetFiles(folder, '**/image[0-9]*.mat', 'AFLW2000 labels, like image00002.mat');
  const toRow = async (file: string): Promise<FaceRow> => {
    const [pose, points] = await readLabels(file, (bytes) => readMatrices(bytes, ['Pose_Para', 'pt3d_68']));
    const [pitch, yaw, roll] = pose.map((radians) => Number(((radians * 180) / Math.PI).toFixed(2)));
    const [[x, width], [y, height]] = [extent(points, 0), extent(points, 1)];
    return { image: file.replace(/mat$/i, 'jpg'), box: { x, y, width, height }, yaw, pitch, roll };
  };
  const rows = await pMap(labels, toRow, { concurrency: 8 });
  const kept = rows.filter(({ yaw, pitch, roll }) => [yaw, pitch, roll].every((a) => Math.abs(a ?? NaN) <= MAX_ANGLE));
  if (kept.length < rows.length) onReport?.(`left out ${rows.length - kept.length} faces beyond ±${MAX_ANGLE}°`);
  return kept;
}
