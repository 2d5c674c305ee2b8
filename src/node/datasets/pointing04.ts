import { basename } from 'node:path';
import pMap from 'p-map';
import type { Box } from '../../input/box.js';
import type { FaceRow } from '../face-row.js';
import { datasetFiles, readLabels } from './files.js';

/** Person, series and number, tilt, pan. */
const NAME = /^person(?:ne)?(\d\d)\d{3}([+-]\d+)([+-]\d+)\.jpg$/i;

function parseBox(bytes: Buffer): Box {
  const numbers = /Face\s+(-?\d+)\s+(-?\d+)\s+(\d+)\s+(\d+)/.exec(bytes.toString())?.slice(1).map(Number);
  if (!numbers) throw new Error('expected "Face", then a centre and a size');
  const [centreX, centreY, width, height] = numbers;
  return { x: centreX - width / 2, y: centreY - height / 2, width, height };
}

/** Pointing'04 (Gourier, Hall and Crowley 2004). Its angles are those of the markers that people faced. */
export async function readPointing04(folder: string): Promise<FaceRow[]> {
  const photos = await datasetFiles(folder, '**/person*[0-9].jpg', "Pointing'04 photos, like person01100-90+0.jpg");
  // The Front folder repeats frontal views, outside the 2,790.
  const series = photos.filter((image) => NAME.test(basename(image)) && !/[\\/]front[\\/][^\\/]+$/i.test(image));
  const toRow = async (image: string): Promise<FaceRow> => {
    const [, person, tilt, pan] = NAME.exec(basename(image)) as string[];
    const box = await readLabels(image.replace(/jpg$/i, 'txt'), parseBox);
    return { image, box, yaw: Number(pan), pitch: Number(tilt), subject: `person${person}` };
  };
  return pMap(series, toRow, { concurrency: 8 });
}
