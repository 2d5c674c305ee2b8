import fc from 'fast-check';
import { CHANNELS, computeCells } from '../oracles/cells';
import { planeOf } from '../oracles/image';
import { largestGap, loadCore, noisePlane, writePlane } from '../support/kernels';

const engine = await loadCore();

function cellsOf(plane) {
  const [rows, columns] = [plane.height / 4, plane.width / 4];
  const stride = Math.ceil(columns / 16) * 16;
  return engine.scratch(() => {
    const cells = engine.allocate(rows * CHANNELS * stride);
    engine.kernels.computeCells(writePlane(engine, plane), cells, stride, CHANNELS * stride);
    return engine.read('u8', cells, rows * CHANNELS * stride).filter((_, at) => at % stride < columns);
  });
}

test('the SIMD cells match the plain ones at every size and contrast', () => {
  const count = fc.integer({ min: 1, max: 10 });
  fc.assert(
    fc.property(count, count, fc.integer({ min: 1, max: 256 }), fc.nat(), (across, down, levels, seed) => {
      const plane = noisePlane(16 * across, 4 * down, seed, 0, levels);
      expect(largestGap(cellsOf(plane), computeCells(plane))).toBeLessThanOrEqual(1);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('the hardest edges overflow nothing', () => {
  for (const stripes of [(x) => x & 2, (_, y) => y & 2, (x, y) => (x + y) & 2, () => 1]) {
    const plane = planeOf(64, 64, (x, y) => (stripes(x, y) ? 255 : 0));
    expect(largestGap(cellsOf(plane), computeCells(plane))).toBeLessThanOrEqual(1);
  }
});
