import { basename, dirname, join, parse } from 'node:path';
import pMap from 'p-map';
import sharp from 'sharp';
import { TableError } from '../../errors.js';
import { checkOptions, oneOf } from '../../input/options.js';
import type { FaceRow } from '../face-row.js';
import { causeOf } from '../read-file.js';
import { datasetFiles, type DatasetOptions } from './files.js';

const FIRST_TEST_FILE = 4500;

/**
 * CelebAMask-HQ (Lee et al. 2020) with its parts merged into one palette PNG a face: `train_img_all/7.jpg` beside
 * `train_label_all/7.png`. Each box is its whole image. Files from 4500 on are the test split.
 */
export async function readCelebAMask(
  folder: string,
  { split = 'train', onReport }: DatasetOptions = {},
): Promise<FaceRow[]> {
  checkOptions({ split }, { split: oneOf('train', 'test') });
  const masks = await datasetFiles(
    folder,
    '**/*_label*/+([0-9]).png',
    'CelebAMask-HQ masks, like train_label_all/0.png',
  );
  const photos = new Set(
    await datasetFiles(folder, '**/*_img*/+([0-9]).jpg', 'CelebAMask-HQ photos, like train_img_all/0.jpg'),
  );
  const numberOf = (mask: string): number => Number(parse(mask).name);
  const chosen = masks.filter((mask) => numberOf(mask) >= FIRST_TEST_FILE === (split === 'test'));

  async function toRows(mask: string): Promise<FaceRow[]> {
    const image = join(mask, '../..', basename(dirname(mask)).replace('_label', '_img'), `${parse(mask).name}.jpg`);
    if (!photos.has(image)) {
      onReport?.(`left out ${mask}: there is no ${image}`);
      return [];
    }
    try {
      const { width, height } = await sharp(image).metadata();
      return [{ image, box: { x: 0, y: 0, width, height }, mask }];
    } catch (cause) {
      throw new TableError('INVALID_DATASET', `${image} could not be read: ${causeOf(cause)}.`, { cause });
    }
  }
  return (
    await pMap(
      chosen.sort((a, b) => numberOf(a) - numberOf(b)),
      toRows,
      { concurrency: 8 },
    )
  ).flat();
}
