// Made fixtures/models/{cascade,detector}.{hpf,json}. They prove that format 1 files keep their results: never remake
// them to pass a test. The angles are made up, as the models are only there to be read.
// Usage: npx tsx training/cascade-fixture.ts
import { basename } from 'node:path';
import { createHeadPose } from 'headpose-forest';
import { readFaceTable, readImage, saveFile } from 'headpose-forest/node';
import { trainCascade, trainDetector } from 'headpose-forest/train';

const rows = await readFaceTable('fixtures/faces.csv');
const faces = rows.map((row, index) => ({ ...row, yaw: 5 + 25 * index, pitch: 10 * index - 5, roll: 0 }));
const about = { data: 'The two fixture portraits, with made-up angles', terms: 'Public domain', workers: 1 };
const pose = await trainCascade(faces, {
  ...about,
  settings: { stages: 3, samples: 3000, capacity: 0.02, edges: [15], validation: 0 },
});
const detector = await trainDetector(faces, {
  ...about,
  base: pose,
  settings: { samples: 2000, capacity: 0.05, validation: 0 },
});

const headPose = await createHeadPose({ models: { pose, detector } });
const photos = await Promise.all(rows.map(async (row) => ({ ...row, photo: await readImage(row.image) })));
const expected = {
  cascade: photos.map(({ image, photo, box }) => ({
    image: basename(image),
    face: headPose.estimate(photo, { boxes: [box] })[0],
  })),
  detector: photos.map(({ image, photo }) => ({ image: basename(image), faces: headPose.detect(photo) })),
};
for (const [kind, model] of [['cascade', pose] as const, ['detector', detector] as const]) {
  await saveFile(`fixtures/models/${kind}.hpf`, model);
  await saveFile(`fixtures/models/${kind}.json`, Buffer.from(JSON.stringify(expected[kind])));
}
