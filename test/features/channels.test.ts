import fc from 'fast-check';
import { channelFeatures } from '../../dist/features/channels.js';
import { checkImage } from '../../dist/input/image.js';
import { readImage } from '../../dist/node/read-image.js';
import { Engine } from '../../dist/wasm/engine.js';
import { cropPlane, readPlane } from '../../dist/wasm/plane.js';
import * as plain from '../oracles/channels';

const engine = await Engine.load('wasm/papers.wasm', 'papers.wasm', 'computeChannels');
const features = channelFeatures(() => engine);
const photo = checkImage(await readImage('fixtures/hopper.jpg'));

function face(width, height) {
  const crop = () => cropPlane(engine, photo, { x: 172, y: 112, width: 182, height: 220 }, width, height);
  return { data: engine.scratch(() => readPlane(engine, crop(), width, height)), width, height, format: 'gray' };
}

function drawn(width, height, value) {
  const data = Uint8Array.from({ length: width * height }, (_, at) => value(at % width, Math.floor(at / width)));
  return { data, width, height, format: 'gray' };
}

function gapsBetween(a, b) {
  const { abs, max } = Math;
  const gaps = a.map((value, at) => abs(value - b[at]));
  return { largest: gaps.reduce((x, y) => max(x, y)), mean: gaps.reduce((x, y) => x + y) / gaps.length };
}

function correlation(a, b) {
  const mean = (value) => a.reduce((sum, _, at) => sum + value(at), 0) / a.length;
  const covariance = (x, y) => mean((at) => x[at] * y[at]) - mean((at) => x[at]) * mean((at) => y[at]);
  return covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
}

/** Scaling to 0..255 magnifies rounding where a small image leaves a filter little contrast. */
function expectPlainChannels(image, largest = 16, mean = 4) {
  const expected = plain.channels(image);
  const gaps = features.channels(image).map(({ data }, index) => gapsBetween(data, expected[index].data));
  expect(gaps).toHaveLength(38);
  expect(gaps.slice(0, 3).map((gap) => gap.largest)).toEqual([0, 0, 0]);
  expect(Math.max(...gaps.map((gap) => gap.largest))).toBeLessThanOrEqual(largest);
  expect(Math.max(...gaps.map((gap) => gap.mean))).toBeLessThanOrEqual(mean);
}

test('the channels of a face crop are within four levels of direct convolution', () => {
  expectPlainChannels(face(105, 125), 4, 1.2);
});

test('the channels match direct convolution at every remainder of the width', () => {
  for (let width = 16; width <= 48; width++) expectPlainChannels(face(width, 60 + (width % 5)));
  expectPlainChannels(face(64, 16));
});

test('the starkest contrasts overflow no filter', () => {
  expectPlainChannels(drawn(40, 33, (x, y) => (x > 19 !== y > 15 ? 255 : 0)));
  const stripes = (x, y) => (y < 20 ? (x >> 1) % 2 : x < 20 && (y >> 2) % 2);
  expectPlainChannels(drawn(40, 40, (x, y) => 255 * stripes(x, y)));
});

test('the coarse scales, computed at half size, follow the full-size filters', () => {
  const image = face(105, 125);
  const channels = features.channels(image);
  for (const [scale, angle] of [
    [2, 0],
    [2, 5],
    [3, 1],
    [4, 4],
  ]) {
    const exact = plain.gaborMagnitude(image, scale, angle);
    expect(correlation(channels[3 + 7 * scale + angle].data, exact.data)).toBeGreaterThan(0.98);
  }
});

test.each([0, 77, 255])('a flat image of %i has no edges and no texture, whatever ran before', (grey) => {
  features.channels(face(64, 64));
  const [first, ...others] = features.channels(drawn(21, 19, () => grey));
  expect(new Set(first.data)).toEqual(new Set([grey]));
  for (const { data } of others) expect(new Set(data)).toEqual(new Set([0]));
});

test('an integral image holds the plain sums at any size, and zeros in its padding', () => {
  const side = fc.integer({ min: 1, max: 40 });
  const images = fc
    .tuple(side, side)
    .chain(([width, height]) =>
      fc.uint8Array({ minLength: width * height, maxLength: width * height }).map((data) => ({ data, width, height })),
    );
  const property = fc.property(images, (image) => {
    const { data, width, height, stride } = features.integralImage({ ...image, format: 'gray' });
    const sums = plain.integralImage(image);
    const expected = new Uint32Array(stride * height);
    for (let y = 0; y < height; y++) expected.set(sums.subarray(y * width, (y + 1) * width), y * stride);
    expect([...data]).toEqual([...expected]);
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});

test('the largest white image sums without overflow', () => {
  const white = { data: new Uint8Array(2 ** 24).fill(255), width: 4096, height: 4096, format: 'gray' };
  const { data, stride } = features.integralImage(white);
  expect(data[4096 * stride + 4096]).toBe(255 * 2 ** 24);
});

test('sizes outside the limits are refused', () => {
  const blank = (width, height) => ({ data: new Uint8Array(width * height), width, height, format: 'gray' });
  const code = (code) => expect.objectContaining({ code });
  expect(() => features.channels(blank(15, 40))).toThrow(code('INVALID_IMAGE'));
  expect(() => features.channels(blank(2049, 2048))).toThrow(code('IMAGE_TOO_LARGE'));
  expect(() => features.integralImage(blank(4097, 4096))).toThrow(code('IMAGE_TOO_LARGE'));
});
