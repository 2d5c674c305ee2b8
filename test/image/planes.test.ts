import fc from 'fast-check';
import { checkImage, PIXEL_BYTES } from '../../dist/input/image.js';
import { loadPlane, readPlane } from '../../dist/wasm/plane.js';
import * as plain from '../oracles/image';
import { largestGap, loadCore, noisePlane, writePlane } from '../support/kernels';

const engine = await loadCore();
const SEEDED = { seed: 1, numRuns: 80 };
const side = fc.integer({ min: 1, max: 70 });
const within = (reach) => fc.double({ min: -reach, max: reach, noNaN: true });

const frames = fc
  .tuple(side, side, fc.constantFrom(...Object.keys(PIXEL_BYTES)), fc.constantFrom(0, 1, 13, 1100), fc.nat())
  .map(([width, height, format, padding, seed]) => {
    const stride = width * PIXEL_BYTES[format] + padding;
    const data = noisePlane(stride * height + 3, 1, seed).data.subarray(3);
    return checkImage({ data, width, height, format, stride });
  });

function read(frame, region) {
  return engine.scratch(() => readPlane(engine, loadPlane(engine, frame, region), region.width, region.height));
}

test('a region of any format and stride is the plain grey, and black outside the image', () => {
  const corner = fc.integer({ min: -40, max: 60 });
  fc.assert(
    fc.property(frames, corner, corner, side, side, (frame, left, top, width, height) => {
      const grey = plain.toGrey(frame);
      const inside = (x, y) => x >= 0 && y >= 0 && x < frame.width && y < frame.height;
      const pixel = (x, y) => (inside(x + left, y + top) ? plain.pixelAt(grey, x + left, y + top) : 0);
      const loaded = read(frame, { left, top, width, height, reduction: 1 });
      expect(largestGap(loaded, plain.planeOf(width, height, pixel).data)).toBe(0);
    }),
    SEEDED,
  );
});

test.each([2, 4, 8, 32])('a reduction by %i gives the means of its squares', (reduction) => {
  const shade = (x, y) => 20 + (7 * x + 11 * y) / reduction;
  const ramp = plain.planeOf(19 * reduction, 7 * reduction, (x, y) => Math.round(shade(x, y)));
  const reduced = read(checkImage({ ...ramp, format: 'gray' }), { left: 0, top: 0, width: 19, height: 7, reduction });
  const middle = (at) => (at + 0.5) * reduction - 0.5;
  const expected = plain.planeOf(19, 7, (x, y) => Math.round(shade(middle(x), middle(y))));
  expect(largestGap(reduced, expected.data)).toBeLessThanOrEqual(2);
});

function resampled(kernel, source, numbers, width, height) {
  return engine.scratch(() => {
    const target = engine.kernels.createPlane(width, height);
    engine.kernels[kernel](writePlane(engine, source), ...numbers, target);
    return readPlane(engine, target, width, height);
  });
}

const sources = fc.tuple(side, side, fc.nat()).map(([width, height, seed]) => noisePlane(width, height, seed));

test('the SIMD warp matches plain bilinear sampling, inside the image and beyond it', () => {
  const view = fc.tuple(within(60), within(60), within(2), within(2), within(2), within(2));
  fc.assert(
    fc.property(sources, view, side, side, (source, numbers, width, height) => {
      const expected = plain.warp(source, numbers, width, height).data;
      expect(largestGap(resampled('warp', source, numbers, width, height), expected)).toBeLessThanOrEqual(2);
    }),
    SEEDED,
  );
});

test('the SIMD resize matches plain bilinear sampling at every step up to 2', () => {
  const view = fc.tuple(within(30), within(30), fc.double({ min: 0.3, max: 2, noNaN: true }));
  fc.assert(
    fc.property(sources, view, side, side, (source, numbers, width, height) => {
      const expected = plain.resize(source, ...numbers, width, height).data;
      expect(largestGap(resampled('resize', source, numbers, width, height), expected)).toBeLessThanOrEqual(2);
    }),
    SEEDED,
  );
});

test('a warp reads the far end of the widest image', () => {
  const source = noisePlane(65_535, 3, 1);
  const view = [32_700.25, 0, 1, 0, 0, 1];
  expect(largestGap(resampled('warp', source, view, 64, 2), plain.warp(source, view, 64, 2).data)).toBeLessThan(2);
});
