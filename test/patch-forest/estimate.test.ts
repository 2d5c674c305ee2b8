import { readFileSync } from 'node:fs';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { channelFeatures } from '../../dist/features/channels.js';
import { checkImage } from '../../dist/input/image.js';
import { encodeModel, loadModel } from '../../dist/model/file.js';
import { readImage } from '../../dist/node/index.js';
import { Engine } from '../../dist/wasm/engine.js';
import { cropPlane, readPlane } from '../../dist/wasm/plane.js';
import { integralImage } from '../oracles/channels';
import { collectVotes, parseTrees, patchGrid } from '../oracles/patch-forest';

const photo = await readImage('fixtures/hopper.jpg');
const box = { x: 172, y: 112, width: 182, height: 220 };
const load = (options = {}, pose = undefined) => createPatchForest({ models: { detector: false, pose }, ...options });
const shipped = await load();
const measure = (forest, image = photo, at = box) => forest.estimate(image, { boxes: [at] })[0];

function greyImage(width, height, value) {
  const data = Uint8Array.from({ length: width * height }, (_, at) => value(at % width, Math.floor(at / width)));
  return { data, width, height, format: 'gray' };
}

function handMade(trees, { kinds, tests = [], thresholds = [], votes = [], classSizes = new Array(13).fill(1) }) {
  const bytes = { kinds: Uint8Array.from(kinds), tests: Uint8Array.from(tests), votes: Uint8Array.from(votes) };
  const metadata = { settings: { trees, depth: 1 }, data: '', terms: '' };
  return encodeModel({
    kind: 'patch-forest',
    metadata,
    arrays: { ...bytes, thresholds: Int16Array.from(thresholds), classSizes: Uint32Array.from(classSizes) },
  });
}

const leaf = (shares) => Array.from({ length: 13 }, (_, index) => shares[index * 15 - 90] ?? 0);

test('votes match a plain walk of the stored trees, at any tree count and stride', async () => {
  const engine = await Engine.load('wasm/papers.wasm', 'papers.wasm', 'computeChannels');
  const data = readPlane(engine, cropPlane(engine, checkImage(photo), box, 105, 125), 105, 125);
  const crop = { data, width: 105, height: 125, format: 'gray' };
  const tables = channelFeatures(() => engine)
    .channels(crop)
    .map(integralImage);
  const stored = parseTrees((await loadModel('models/patch-forest.hpf')).arrays);
  expect(patchGrid(10)).toHaveLength(35);
  for (const [trees, stride] of [
    [20, 10],
    [1, 1],
    [7, 13],
    [20, 64],
  ]) {
    const votes = collectVotes(stored.slice(0, trees), tables, stride);
    const total = votes.reduce((sum, count) => sum + count);
    const { distribution, yawClass } = measure(await load({ trees, stride }));
    expect(distribution).toEqual(votes.map((count) => count / total));
    expect(yawClass).toBe(votes.indexOf(Math.max(...votes)) * 15 - 90);
  }
});

test('a format 1 model keeps giving the results recorded for it', async () => {
  const forest = await load({}, 'fixtures/models/patch-forest.hpf');
  const expected = JSON.parse(readFileSync('fixtures/models/patch-forest.json', 'utf8'));
  expect(expected).toHaveLength(2);
  for (const { image, face } of expected)
    expect(measure(forest, await readImage(`fixtures/${image}`), face.box)).toEqual(face);
});

test('a patch goes left when its difference of means is below the threshold less a half', async () => {
  const ramp = greyImage(105, 125, (x) => 2 * x);
  const whole = { x: 0, y: 0, width: 105, height: 125 };
  // The first rectangle's centre lies 10 pixels right of the second's, so it is 20 levels brighter.
  const split = {
    kinds: [2, 1, 1],
    tests: [0, 10, 0, 5, 45, 1, 7, 3, 2],
    votes: [...leaf({ '-30': 255 }), ...leaf({ 45: 255 })],
  };
  const yawAt = async (threshold) =>
    measure(await load({}, handMade(1, { ...split, thresholds: [threshold] })), ramp, whole).yaw;
  expect(await yawAt(20)).toBeCloseTo(45, 9);
  expect(await yawAt(21)).toBeCloseTo(-30, 9);
});

test('yaw lies between two classes that share the votes, and a filtered leaf costs confidence', async () => {
  const face = measure(await load({}, handMade(2, { kinds: [1, 0], votes: leaf({ 15: 120, 30: 120, '-90': 15 }) })));
  expect(Math.abs(face.yaw - 22.5)).toBeLessThan(0.2);
  expect(face.confidence).toBeCloseTo(240 / 255 / 2, 9);
});

test('a class that was commoner in training pulls yaw its way, and leaves the distribution alone', async () => {
  const content = { kinds: [1], votes: leaf({ 0: 100, 60: 100 }), classSizes: leaf({ 0: 900, 60: 100 }) };
  const { yaw, distribution } = measure(await load({}, handMade(1, content)));
  expect(yaw).toBeCloseTo(15, 9);
  expect(distribution).toEqual(leaf({ 0: 0.5, 60: 0.5 }));
});

test('without any vote the answer is frontal, uniform and has no confidence', async () => {
  const face = measure(await load({}, handMade(1, { kinds: [0] })));
  expect(face).toEqual({ box, yaw: 0, yawClass: 0, confidence: 0, distribution: new Array(13).fill(1 / 13) });
});

test('the shipped model finds a frontal portrait frontal in any style of box', () => {
  const [tight, square] = [
    { ...box, y: 160, height: 172 },
    { ...box, x: 153, width: 220 },
  ];
  for (const style of [box, tight, square]) expect(Math.abs(measure(shipped, photo, style).yaw)).toBeLessThan(10);
});

test('a face gets more confidence than its background or a flat image', () => {
  const background = measure(shipped, photo, { x: 10, y: 10, width: 130, height: 160 });
  const flat = measure(
    shipped,
    greyImage(400, 400, () => 90),
  );
  expect(measure(shipped).confidence).toBeGreaterThan(1.5 * Math.max(background.confidence, flat.confidence));
});

test('a result does not depend on earlier calls, however odd their boxes', () => {
  const first = measure(shipped);
  for (const odd of [
    { x: 0, y: 0, width: 1, height: 1 },
    { x: -9000, y: 599, width: 9001, height: 2 },
  ]) {
    expect(Math.abs(measure(shipped, photo, odd).yaw)).toBeLessThanOrEqual(90);
  }
  expect(measure(shipped)).toEqual(first);
});

test.each([{ trees: 21 }, { trees: 0 }, { stride: 0 }, { stride: 2.5 }, { step: 3 }])(
  '%o is refused',
  async (options) => {
    await expect(load(options)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  },
);
