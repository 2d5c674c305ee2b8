import { readFileSync } from 'node:fs';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';

const models = { pose: 'fixtures/models/cascade.hpf', detector: 'fixtures/models/detector.hpf' };
const headPose = await createHeadPose({ models });
const recorded = (kind) => JSON.parse(readFileSync(`fixtures/models/${kind}.json`, 'utf8'));

test.each(recorded('cascade'))('a format 1 cascade keeps its pose for $image', async ({ image, face }) => {
  expect(headPose.estimate(await readImage(`fixtures/${image}`), { boxes: [face.box] })).toEqual([face]);
});

test.each(recorded('detector'))('a format 1 detector keeps its face in $image', async ({ image, faces }) => {
  expect(faces).toHaveLength(1);
  expect(headPose.detect(await readImage(`fixtures/${image}`))).toEqual(faces);
});
