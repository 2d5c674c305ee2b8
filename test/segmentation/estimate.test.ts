import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { createFeatures } from 'headpose-forest/features';
import { readImage } from 'headpose-forest/node';
import { createSegmenter, MASK_CLASSES } from 'headpose-forest/segmentation';
import sharp from 'sharp';
import { loadModel } from '../../dist/model/file.js';
import * as plain from '../oracles/segmentation';
import { ASTRONAUT, ASTRONAUT_BOX, HOPPER, HOPPER_BOX } from '../support/files';

const FIXTURE = 'fixtures/models/segmentation.hpf';
const load = (options = {}) => createSegmenter({ ...options, models: { detector: false, pose: FIXTURE } });
const whole = ({ width, height }) => ({ x: 0, y: 0, width, height });
const measure = (segmenter, image, box = whole(image)) => segmenter.estimate(image, { boxes: [box] })[0];
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
const digestOf = ({ mask, probabilities, ...pose }) => [pose, ...[mask.data, probabilities.skin].map(digest)];

const segmenter = await load();
const photo = await readImage(HOPPER);
/** Already of the crop's size, so that the forests see these very pixels. */
const crop = {
  data: await sharp(HOPPER).extract({ left: 70, top: 0, width: 400, height: 512 }).raw().toBuffer(),
  width: 400,
  height: 512,
  format: 'rgb',
};

test('a format 1 model keeps its results', async () => {
  for (const { image, options, face, sha256 } of JSON.parse(
    readFileSync('fixtures/models/segmentation.json', 'utf8'),
  )) {
    const actual = measure(await load(options), await readImage(`fixtures/${image}`), face.box);
    expect(digestOf(actual)).toEqual([face, sha256.mask, sha256.skin]);
  }
});

async function plainVotes(centres, classes) {
  const features = await createFeatures();
  const { arrays } = await loadModel(FIXTURE);
  const forests = [0, 15, 30, 45, 60, 75, 90].map((yaw) => plain.parseForest(arrays, `pose${yaw}`));
  const mean = (a, b) => (a + b + 1) >> 1;
  const { data, width, height } = crop;
  const grey = new Uint8Array(width * height).map((_, at) =>
    mean(mean(data[3 * at], data[3 * at + 2]), data[3 * at + 1]),
  );
  const hog = features.hog({ data: grey, width, height, format: 'gray' }, centres.flat());
  const hsv = features.hsvHistograms(crop, centres.flat());
  const vectors = centres.map(([x, y], at) =>
    plain.featureVector(hog.subarray(at * 1764, (at + 1) * 1764), hsv.subarray(at * 96, (at + 1) * 96), x, y, width),
  );
  return plain.countVotes(forests, vectors, classes);
}

test('per-pixel votes match Algorithm 1 on whole feature vectors', async () => {
  const centres = Array.from({ length: 25 * 32 }, (_, at) => [8 + (at % 25) * 16, 8 + Math.floor(at / 25) * 16]);
  const options = { mode: 'pixels', step: 16, poseRule: 'votes', masks: false };
  for (const classes of [
    [0, 1, 2, 3, 4, 5],
    [2, 3],
  ]) {
    const votingClasses = classes.map((part) => MASK_CLASSES[part]);
    const { votes, yaw } = measure(await load({ ...options, votingClasses }), crop);
    expect(votes).toEqual(await plainVotes(centres, classes));
    expect(votes[yaw / 15 + 6]).toBe(Math.max(1, ...votes));
  }
});

test('per-superpixel votes match Algorithm 1 at the lattice point nearest each centroid', async () => {
  const { centres } = (await createFeatures()).superpixels(crop, { count: 900, levels: 3, iterations: 1, bins: 6 });
  const onLattice = Array.from(centres, (value) => value - (value % 8) + 4);
  const pairs = Array.from({ length: centres.length / 2 }, (_, at) => onLattice.slice(2 * at, 2 * at + 2));
  const { votes } = measure(await load({ votingClasses: MASK_CLASSES, masks: false }), crop);
  expect(votes).toEqual(await plainVotes(pairs, [0, 1, 2, 3, 4, 5]));
});

test.each([{}, { smoothing: false }, { mode: 'pixels' }, { mode: 'pixels', step: 8, smoothing: false }])(
  'with %o, probabilities add up to one and the mask holds the likeliest class',
  async (options) => {
    const { mask, probabilities, distribution } = measure(
      await load(options),
      await readImage(ASTRONAUT),
      ASTRONAUT_BOX,
    );
    const isSound = (part, at) => {
      const shares = MASK_CLASSES.map((name) => probabilities[name][at]);
      return part === shares.indexOf(Math.max(...shares)) && Math.abs(shares.reduce((a, b) => a + b) - 252) <= 4;
    };
    expect(mask.data).toHaveLength(mask.width * mask.height);
    expect(mask.data.every(isSound)).toBe(true);
    expect(distribution.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
  },
);

test('a box is widened to the head, unless it covers the image', () => {
  const { mask } = measure(segmenter, photo, HOPPER_BOX);
  expect(mask.x).toBeLessThan(HOPPER_BOX.x - 40);
  expect(mask.y).toBeLessThan(HOPPER_BOX.y - 60);
  expect(mask.y + mask.height).toBeGreaterThan(HOPPER_BOX.y + HOPPER_BOX.height);
  expect(measure(segmenter, crop).mask).toMatchObject(whole(crop));
});

test('every pixel format and stride gives one result', () => {
  const { width, height } = photo;
  const repack = (format, order, stride = width * order.length + 5) => {
    const data = new Uint8Array(stride * height);
    for (let at = 0; at < width * height; at++) {
      const start = Math.floor(at / width) * stride + (at % width) * order.length;
      order.forEach((channel, place) => (data[start + place] = photo.data[3 * at + channel]));
    }
    return { data, width, height, format, stride };
  };
  for (const box of [
    HOPPER_BOX,
    { x: -200, y: -100, width: 900, height: 900 - 300 },
    { x: 100, y: 0, width: 1500, height: 1500 },
  ]) {
    const resultOf = (format, order) => digestOf(measure(segmenter, repack(format, order), box));
    const expected = digestOf(measure(segmenter, photo, box));
    expect(resultOf('bgra', [2, 1, 0, 0])).toEqual(expected);
    expect(resultOf('gray', [1])).toEqual(resultOf('rgb', [1, 1, 1]));
  }
});

test('tiny images and odd boxes give a mask inside the image, and leave no trace on later results', () => {
  const first = digestOf(measure(segmenter, photo, HOPPER_BOX));
  const length = fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 500 }));
  const boxSide = fc.oneof(length, fc.constant(2 ** 20));
  const share = fc.double({ min: 0.01, max: 0.99, noNaN: true });
  const property = fc.property(length, length, boxSide, boxSide, share, (width, height, across, down, place) => {
    const box = {
      x: place * (width + across) - across,
      y: place * (height + down) - down,
      width: across,
      height: down,
    };
    const { mask, yaw, confidence } = measure(segmenter, { ...photo, width, height, stride: photo.width * 3 }, box);
    expect(Math.min(mask.x, mask.y, width - mask.x - mask.width, height - mask.y - mask.height)).toBeGreaterThanOrEqual(
      0,
    );
    expect(Math.max(Math.abs(yaw) / 90, Math.abs(2 * confidence - 1))).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
  expect(digestOf(measure(segmenter, photo, HOPPER_BOX))).toEqual(first);
});

test('masks: false gives the same pose and no mask', async () => {
  const full = measure(segmenter, photo, HOPPER_BOX);
  expect(measure(await load({ masks: false }), photo, HOPPER_BOX)).toEqual({
    ...full,
    mask: undefined,
    probabilities: undefined,
  });
});

test.each([
  { step: 2 },
  { mode: 'pixels', step: 3 },
  { votingClasses: [] },
  { votingClasses: ['ears'] },
  { rule: 'votes' },
])('%o is refused', async (options) => {
  await expect(load(options)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});
