import fc from 'fast-check';
import { createFeatures, HOG_LENGTH, HSV_LENGTH } from 'headpose-forest/features';
import { readImage } from 'headpose-forest/node';
import * as plain from '../oracles/patches';
import { ASTRONAUT } from '../support/files';

const features = await createFeatures();
const photo = await readImage(ASTRONAUT);

function painted(width, height, format, valueAt) {
  const channels = format === 'gray' ? 1 : 3;
  const data = Uint8Array.from({ length: width * height * channels }, (_, at) => {
    const pixel = Math.floor(at / channels);
    return valueAt(pixel % width, Math.floor(pixel / width), at % channels);
  });
  return { data, width, height, format };
}

const face = (width, height, format) =>
  painted(width, height, format, (x, y, channel) => photo.data[3 * ((y + 70) * photo.width + x + 170) + channel]);
const cornersAndMiddle = ({ width, height }) => [
  [0, 0],
  [width - 1, height - 1],
  [width >> 1, height >> 1],
  [width - 1, 0],
];
const side = fc.integer({ min: 1, max: 140 });

function expectPlainHog(image) {
  const centres = cornersAndMiddle(image);
  const actual = features.hog(image, centres.flat());
  const gaps = centres.flatMap(([x, y]) => plain.hog(image, x, y)).map((value, at) => Math.abs(value - actual[at]));
  expect(actual).toHaveLength(centres.length * HOG_LENGTH);
  expect(Math.max(...gaps)).toBeLessThan(12);
  expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(1);
}

test('HOG matches binning by angle, at any image size and up to the corners', () => {
  const property = fc.property(side, side, (width, height) => expectPlainHog(face(width, height, 'gray')));
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('HOG does not overflow on the strongest gradients', () => {
  for (const stripe of [(x) => x, (_, y) => y, (x, y) => x + y, (x, y) => x - y]) {
    expectPlainHog(painted(70, 300, 'gray', (x, y) => (stripe(x, y) & 2 ? 255 : 0)));
  }
});

test('HSV histograms match counting pixel by pixel, at any image size and up to the corners', () => {
  const property = fc.property(side, side, (width, height) => {
    const image = face(width, height, 'rgb');
    const centres = cornersAndMiddle(image);
    const expected = centres.flatMap(([x, y]) => plain.hsvHistograms(image, x, y));
    expect([...features.hsvHistograms(image, centres.flat())]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('colours from all over the cube fall in the right HSV bins', () => {
  const image = painted(256, 256, 'rgb', (x, y, channel) => [x, y, (x * 7 + y * 13) % 256][channel]);
  const centres = Array.from({ length: 256 }, (_, at) => [8 + (at % 16) * 16, 8 + (at >> 4) * 16]);
  const actual = features.hsvHistograms(image, centres.flat());
  expect(actual).toHaveLength(256 * HSV_LENGTH);
  expect([...actual]).toEqual(centres.flatMap(([x, y]) => plain.hsvHistograms(image, x, y)));
});

test('every superpixel is one connected region around its centroid, whatever the size and settings', () => {
  const between = (min, max) => fc.integer({ min, max });
  const settings = fc.record({
    count: between(1, 400),
    levels: between(1, 8),
    iterations: between(0, 5),
    bins: between(2, 6),
    prior: between(0, 5),
  });
  const property = fc.property(side, side, settings, (width, height, options) => {
    const { count, labels, centres } = features.superpixels(face(width, height, 'rgb'), options);
    expect(count).toBeLessThanOrEqual(options.count);
    expect([new Set(labels).size, plain.countRegions(labels, width)]).toEqual([count, count]);
    expect([...centres]).toEqual(plain.centroids(labels, width, count));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('block updates, then pixel updates, bring superpixels onto the edge of a disc', () => {
  const inside = (x, y) => Math.hypot(x - 83, y - 71) < 47;
  const image = painted(160, 160, 'rgb', (x, y, channel) => (inside(x, y) === (channel === 0) ? 220 : 30));
  const misplaced = (options) => {
    const { count, labels } = features.superpixels(image, { count: 25, ...options });
    const sides = Array.from({ length: count }, () => [0, 0]);
    labels.forEach((label, at) => sides[label][Number(inside(at % 160, Math.floor(at / 160)))]++);
    return sides.reduce((sum, pixels) => sum + Math.min(...pixels), 0);
  };
  const [grid, blocks, pixels] = [{ levels: 1, iterations: 0 }, { iterations: 0 }, {}].map(misplaced);
  expect(blocks).toBeLessThan(grid / 3);
  expect(pixels).toBeLessThan(blocks / 2);
});

test.each([[[1]], [[0, 512]], [[-1, 0]], [[0.5, 0]], [[NaN, 0]], ['00'], [undefined]])(
  'the centres %p are refused',
  (centres) => {
    for (const compute of [features.hog, features.hsvHistograms]) {
      expect(() => compute(photo, centres)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
    }
  },
);

test('a disposed object says so', async () => {
  const own = await createFeatures();
  own.dispose();
  expect(() => own.superpixels(photo)).toThrow(expect.objectContaining({ code: 'DISPOSED' }));
});
