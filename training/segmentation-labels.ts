// Made training/tables/masks.model-labelled.csv.gz: the training masks of CelebAMask-HQ and FASSEG, with the yaw that
// the cascade sees in each photo. A photo in which it finds no face is left out.
// Usage: npx tsx training/segmentation-labels.ts DATA, where DATA holds Data_preprocessing/ and fasseg/V3/.
import { join, relative, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createHeadPose } from 'headpose-forest';
import { formatFaceTable, readCelebAMask, readFasseg, readImage, saveFile, type FaceRow } from 'headpose-forest/node';

const VALIDATION_PHOTOS = 100;

const data = process.argv[2];
const rows = [
  ...(await readCelebAMask(join(data, 'Data_preprocessing'))).slice(0, -VALIDATION_PHOTOS),
  ...(await readFasseg(join(data, 'fasseg/V3'))),
];
const headPose = await createHeadPose({ minFaceSize: 160, maxFaces: 1, minConfidence: 0.2 });
const labelled: FaceRow[] = [];
for (const row of rows) {
  const face = headPose.estimate(await readImage(row.image)).at(0);
  if (!face) continue;
  const yaw = Number(face.yaw.toFixed(1));
  labelled.push({ ...row, yaw });
  const [x, y, width, height] = [face.box.x, face.box.y, face.box.width, face.box.height].map(Math.round);
  // FASSEG centres the head, and a detector the face. In profile they lie far apart, so both framings are learned.
  if (row.subject) labelled.push({ ...row, yaw, box: { x, y, width, height } });
}
const table = formatFaceTable(labelled, (path) => relative(data, path).replaceAll(sep, '/'));
await saveFile('training/tables/masks.model-labelled.csv.gz', gzipSync(table));
console.log(`${labelled.length} rows from ${rows.length} photos`);
