import { basename } from 'node:path';
import pMap from 'p-map';
import { checkOptions, oneOf } from '../../input/options.js';
import type { FaceRow } from '../face-row.js';
import { readImage } from '../read-image.js';
import { datasetFiles, type DatasetOptions } from './files.js';

/** V3 keeps Pointing'04's names: person, series and number, tilt, pan. */
const POSED = /^personne(\d\d)\d{3}[+-]\d+([+-]\d+)\./i;
const IS_LABELS = /_labels(?=[\\/])/i;

/** The same for a photo and its mask. */
function pairKey(file: string): string {
  return file
    .replace(IS_LABELS, '_rgb')
    .replace(/\.\w+$/, '')
    .toLowerCase();
}

/**
 * FASSEG (Khan, Mauro and Leonardi 2015), as BMP, PNG or JPEG. Each box is its whole image. A folder that holds V3, the
 * paper's set, gives that alone, with Pointing'04's marker angles; the other versions have no angles.
 */
export async function readFasseg(
  folder: string,
  { split = 'train', onReport }: DatasetOptions = {},
): Promise<FaceRow[]> {
  checkOptions({ split }, { split: oneOf('train', 'test') });
  const name = split === 'train' ? 'Train' : 'Test';
  const pictures = '**/*.{bmp,png,jpg}';
  const photos = await datasetFiles(folder, `**/${name}_RGB/${pictures}`, `FASSEG photos in a ${name}_RGB folder`);
  const labels = await datasetFiles(folder, `**/${name}_{L,l}abels/${pictures}`, `masks in a ${name}_labels folder`);
  const masks = new Map(labels.map((mask) => [pairKey(mask), mask]));
  const distinct = [...new Map(photos.map((image) => [pairKey(image), image])).values()];
  const posed = distinct.filter((image) => POSED.test(basename(image)));

  async function toRow(image: string): Promise<FaceRow> {
    const { width, height } = await readImage(image);
    const [, person, pan] = POSED.exec(basename(image)) ?? [];
    const row = {
      image,
      box: { x: 0, y: 0, width, height },
      ...(person && { yaw: Number(pan), subject: `person${person}` }),
    };
    const mask = masks.get(pairKey(image));
    if (!mask) return row;
    const size = await readImage(mask);
    if (size.width === width && size.height === height) return { ...row, mask };
    onReport?.(`left out ${mask}: it is ${size.width}×${size.height}, but its photo is ${width}×${height}`);
    return row;
  }
  return pMap(posed.length > 0 ? posed : distinct, toRow, { concurrency: 4 });
}
