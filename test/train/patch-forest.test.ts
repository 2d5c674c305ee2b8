import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { trainPatchForest } from '../../dist/train/patch-forest/index.js';

const folder = await mkdtemp(join(tmpdir(), 'patch-forest-'));
afterAll(() => rm(folder, { recursive: true }));

const SIDE = 150;
const box = { x: 22, y: 12, width: 105, height: 125 };
const settings = { trees: 3, facesPerTree: 130, tests: 320 };

/** Stripes on a slope of light that follows the yaw, so that mirroring negates it, as with a face. */
function stripes(yaw, phase) {
  const slope = (at) => (((at % SIDE) - SIDE / 2) * yaw) / 90;
  return Uint8Array.from(
    { length: SIDE * SIDE },
    (_, at) => 128 + slope(at) + 20 * Math.sin(Math.floor(at / SIDE) / 3 + phase),
  );
}

const faces = await Promise.all(
  [0, 15, 30, 45, 60, 75, 90].map(async (yaw) => {
    const image = join(folder, `${yaw}.png`);
    await sharp(stripes(yaw, 0), { raw: { width: SIDE, height: SIDE, channels: 1 } }).toFile(image);
    return { image, box, yaw };
  }),
);
const checkpoint = join(folder, 'steps');
const model = await trainPatchForest(faces, { settings, workers: 1, checkpoint });
const same = (other) => Buffer.compare(model, other) === 0;

test('a trained forest reads the yaw of new images, and learns negative yaws from mirrored ones', async () => {
  const forest = await createPatchForest({ models: { detector: false, pose: model } });
  for (const yaw of [-75, -30, 0, 15, 60]) {
    const image = { data: stripes(yaw, 1), width: SIDE, height: SIDE, format: 'gray' };
    expect(Math.abs(forest.estimate(image, { boxes: [box] })[0].yaw - yaw)).toBeLessThan(7.5);
  }
});

test('one seed gives one model at any worker count', async () => {
  expect(same(await trainPatchForest(faces, { settings, workers: 3 }))).toBe(true);
});

test('a stopped run grows only its missing trees, and other labels reuse none', async () => {
  const [lost, kept] = (await readdir(checkpoint)).map((name) => join(checkpoint, name));
  const { ino, mtimeMs } = await stat(kept);
  await rm(lost);
  expect(same(await trainPatchForest(faces, { settings, workers: 1, checkpoint }))).toBe(true);
  expect(await stat(kept)).toMatchObject({ ino, mtimeMs });
  const relabelled = faces.map((face) => ({ ...face, yaw: -face.yaw }));
  expect(same(await trainPatchForest(relabelled, { settings, workers: 1, checkpoint }))).toBe(false);
  expect(await readdir(checkpoint)).toHaveLength(6);
});

test.each([
  ['INVALID_TRAINING_DATA', 'one face or more', [], {}],
  ['INVALID_TRAINING_DATA', 'line 9 needs a yaw', [{ ...faces[0], yaw: undefined, origin: 'line 9' }], {}],
  ['INVALID_BOX', 'line 9: the box', [{ ...faces[0], box: { ...box, x: 900 }, origin: 'line 9' }], {}],
  ['INVALID_TRAINING_DATA', 'removed every leaf', faces, { trees: 1, depth: 1, maxVariance: 0 }],
  ['IMAGE_UNREADABLE', 'gone.png', [{ ...faces[0], image: join(folder, 'gone.png') }], {}],
  ['INVALID_OPTION', 'the limit is', faces, { facesPerTree: 60_000 }],
  ['INVALID_OPTION', 'thresholds must be', faces, { thresholds: 32 }],
])('bad input gives %s: %s', async (code, cause, rows, changes) => {
  const training = trainPatchForest(rows, { settings: { ...settings, ...changes }, workers: 1 });
  await expect(training).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});
