import { basename } from 'node:path';
import type { Box } from '../../input/box.js';
import { checkOptions, oneOf } from '../../input/options.js';
import type { FaceRow } from '../face-row.js';
import { datasetFiles, readLabels, type DatasetOptions } from './files.js';

/** A photo's name, its count of faces, then a line for each face; a count of 0 is followed by a line of zeros. */
function parseBoxes(bytes: Buffer): [photo: string, box: Box][] {
  const faces: [string, Box][] = [];
  let photo: string | undefined;
  for (const [index, text] of bytes.toString().split('\n').entries()) {
    const line = text.trim();
    if (/\.jpg$/i.test(line)) photo = basename(line);
    else if (!/^\d*$/.test(line)) {
      const [x, y, width, height] = line.split(/\s+/).map(Number);
      if (!photo || Number.isNaN(x + y + width + height)) throw new Error(`line ${index + 1} is not a box`);
      if (width > 0 && height > 0) faces.push([photo, { x, y, width, height }]);
    }
  }
  return faces;
}

/** WIDER FACE (Yang et al. 2016): every box that is not empty, of the split `train` (default) or `val`. */
export async function readWider(
  folder: string,
  { split = 'train', onReport }: DatasetOptions = {},
): Promise<FaceRow[]> {
  checkOptions({ split }, { split: oneOf('train', 'val') });
  const list = `wider_face_${split}_bbx_gt.txt`;
  const [labels] = await datasetFiles(folder, `**/${list}`, list);
  const photos = await datasetFiles(folder, `**/WIDER_${split}/images/*/*.jpg`, `WIDER_${split}/images`);
  const paths = new Map(photos.map((path) => [basename(path), path]));
  const faces = await readLabels(labels, parseBoxes);
  const absent = new Set(faces.map(([photo]) => photo).filter((photo) => !paths.has(photo)));
  if (absent.size > 0) onReport?.(`left out ${absent.size} labelled photos that are not in ${folder}`);
  const boxed = new Set(faces.map(([photo]) => photo));
  const unlabelled = [...paths.keys()].filter((photo) => !boxed.has(photo)).length;
  if (unlabelled > 0) onReport?.(`left out ${unlabelled} photos that have no box in ${list}`);
  return faces.flatMap(([photo, box]) => {
    const image = paths.get(photo);
    return image ? [{ image, box }] : [];
  });
}
