import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createHeadPose } from '../../dist/index.js';
import { intersectionOverUnion } from '../../dist/input/box.js';
import { decodeModel } from '../../dist/model/file.js';
import { readFaceTable, readImage } from '../../dist/node/index.js';
import { heldOutPhotos } from '../../dist/train/heads/load-heads.js';
import { trainCascade, trainDetector } from '../../dist/train/index.js';
import { FACES, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const rows = await readFaceTable(FACES);
const faces = rows.map((row, index) => ({ ...row, yaw: 4 + 26 * index, pitch: 12 * index - 6, roll: 0 }));
const SMALL = { stages: 3, samples: 2000, capacity: 0.05, edges: [15], validation: 0 };
const cascade = await trainCascade(faces, { workers: 1, settings: SMALL, terms: 'Base terms.' });
const sameBytes = (a, b) => Buffer.compare(a, b) === 0;
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test('a cascade learns the angles that it was taught', async () => {
  const headPose = await createHeadPose({ models: { pose: cascade, detector: false } });
  for (const { image, box, yaw, pitch } of faces) {
    const [face] = headPose.estimate(await readImage(image), { boxes: [box] });
    expect(Math.hypot(face.yaw - yaw, face.pitch - pitch)).toBeLessThan(8);
  }
});

test('one seed gives one cascade at any worker count, and from any of its checkpoints', async () => {
  const options = { workers: 2, settings: SMALL, terms: 'Base terms.', checkpoint: scratch('steps') };
  expect(sameBytes(await trainCascade(faces, options), cascade)).toBe(true);
  const steps = readdirSync(options.checkpoint);
  expect(steps).toHaveLength(4);
  rmSync(join(options.checkpoint, steps[0]));
  expect(sameBytes(await trainCascade(faces, options), cascade)).toBe(true);
  const reseeded = await trainCascade(faces, { ...options, seed: 2 });
  expect(decodeModel(reseeded).arrays['stage0.0.firsts']).not.toEqual(decodeModel(cascade).arrays['stage0.0.firsts']);
});

test('a detector learns its faces from bare boxes, at any worker count, and inherits its base’s terms', async () => {
  const options = { base: 'models/cascade.hpf', settings: { samples: 2000, capacity: 0.05, validation: 0 } };
  const [detector, again] = [
    await trainDetector(rows, { ...options, workers: 1 }),
    await trainDetector(rows, { ...options, workers: 2 }),
  ];
  expect(sameBytes(detector, again)).toBe(true);
  expect(decodeModel(detector).metadata.terms).toMatch(/Non-commercial/);
  const headPose = await createHeadPose({ models: { detector } });
  for (const { image, box } of rows) {
    expect(intersectionOverUnion(headPose.detect(await readImage(image))[0].box, box)).toBeGreaterThan(0.5);
  }
});

test('validation never has a person or a photo on both sides', () => {
  const many = Array.from({ length: 900 }, (_, at) => ({ image: `${at >> 1}.jpg`, subject: `${Math.floor(at / 6)}` }));
  const held = heldOutPhotos(many, 0.2);
  const [inside, outside] = [true, false].map((side) => many.filter(({ image }) => held.has(image) === side));
  const people = new Set(inside.map(({ subject }) => subject));
  expect(outside.filter(({ subject }) => people.has(subject))).toEqual([]);
  expect(inside.length / many.length).toBeCloseTo(0.2, 0.7);
});

test('a row that cannot be learned from is named', async () => {
  const broken = (change) => trainCascade([faces[0], { ...faces[1], ...change }], { workers: 1, settings: SMALL });
  await expect(broken({ roll: undefined })).rejects.toEqual(failure('INVALID_TRAINING_DATA', /faces\.csv.*no roll/));
  await expect(broken({ box: { ...faces[1].box, x: 9000 } })).rejects.toEqual(failure('INVALID_BOX', /faces\.csv/));
  await expect(broken({ image: 'missing.jpg' })).rejects.toEqual(failure('IMAGE_UNREADABLE', /missing\.jpg/));
  await expect(trainCascade([])).rejects.toEqual(failure('INVALID_TRAINING_DATA', /no faces/));
});
