import { join, resolve } from 'node:path';
import sharp from 'sharp';
import { rowsByPhoto } from '../../dist/node/face-row.js';
import { readFaceTable, type FaceRow } from '../../dist/node/index.js';
import type { Box, RgbImage } from '../adapters/adapter.js';
import { dataFolder } from '../support/index.js';

export function dataPath(path: string): string {
  if (!dataFolder) throw new Error('name the folder that holds the data sets');
  return join(dataFolder, path);
}

/** Settings are chosen on held-out training faces: $FACES and $BOXES name such tables in place of the test sets. */
const [faces, boxes] = [process.env.FACES, process.env.BOXES].map((table) => table && resolve(table));

export function posedFaces(): Promise<FaceRow[]> {
  return readFaceTable(faces ?? dataPath('tables/aflw2000.csv'), { root: dataFolder });
}

/** Photos in which every face is boxed. */
export async function boxedPhotos(): Promise<{ image: string; faces: Box[] }[]> {
  const rows = await readFaceTable(boxes ?? dataPath('tables/wider-val-boxes.csv'), { root: dataFolder });
  return rowsByPhoto(rows).map(([image, own]) => ({ image, faces: own.map((index) => rows[index].box) }));
}

export async function readRgb(file: string): Promise<RgbImage> {
  const photo = sharp(file, { autoOrient: true }).removeAlpha().toColourspace('srgb');
  const { data, info } = await photo.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, format: 'rgb' };
}

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
