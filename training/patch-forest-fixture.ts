// Made fixtures/models/patch-forest.{hpf,json}. They prove that format 1 files keep their results: never remake them
// to pass a test. The labels are made up, as the model is only there to be read.
// Usage: npx tsx training/patch-forest-fixture.ts
import { basename } from 'node:path';
import { readFaceTable, readImage, saveFile } from 'headpose-forest/node';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { trainPatchForest } from 'headpose-forest/train';

const rows = await readFaceTable('fixtures/faces.csv');
const shifted = rows.flatMap(({ image, box }) =>
  [0, 15, 30, 45].map((yaw) => ({ image, box: { ...box, x: box.x + (box.width * yaw) / 150 }, yaw })),
);
const pose = await trainPatchForest(shifted, {
  settings: { trees: 3, depth: 5, facesPerTree: 210, maxVariance: 900 },
  data: 'The two fixture portraits, with made-up yaws',
  terms: 'Public domain',
  workers: 1,
});
const forest = await createPatchForest({ models: { pose, detector: false } });
const expected = [];
for (const { image, box } of rows) {
  expected.push({ image: basename(image), face: forest.estimate(await readImage(image), { boxes: [box] })[0] });
}
await saveFile('fixtures/models/patch-forest.hpf', pose);
await saveFile('fixtures/models/patch-forest.json', Buffer.from(JSON.stringify(expected)));
