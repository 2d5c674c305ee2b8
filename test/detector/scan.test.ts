import fc from 'fast-check';
import { writeForest } from '../../dist/wasm/forest.js';
import { CHANNELS } from '../oracles/cells';
import { scanScore } from '../oracles/forest';
import { loadCore, noisePlane, randomForest, writePlane } from '../support/kernels';

const engine = await loadCore();
const { kernels } = engine;
const [HEAD, MARGIN, WINDOW] = [24, 12, 40];

/** The cells of the pyramid's first level, from kernels that have tests of their own. */
function levelCells(plane, width, height) {
  const stride = Math.ceil(width / 64) * 16;
  const level = kernels.createPlane(Math.ceil(width / 16) * 16, height);
  kernels.resize(plane, -MARGIN, -MARGIN, 1, level);
  const cells = engine.allocate((stride * CHANNELS * height) / 4);
  kernels.computeCells(level, cells, stride, stride * CHANNELS);
  return { cells: engine.read('u8', cells, (stride * CHANNELS * height) / 4), stride };
}

function plainHits(scan, plane, width, height) {
  const { cells, stride } = levelCells(plane, width + 2 * MARGIN, height + 2 * MARGIN);
  const [columns, rows] = [width, height].map((side) => (side + 2 * MARGIN - WINDOW) / 4 + 1);
  const scores = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => scanScore(scan, cells, stride, row, column)),
  );
  return scores.flatMap((line, row) =>
    line.flatMap((score, column) => {
      const around = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => scores[row + down]?.[column + across]));
      const isPeak = score > -Infinity && around.indexOf(Math.max(...around.filter(Number.isFinite))) === 4;
      const centre = (cell, side) => 4 * cell + WINDOW / 2 - MARGIN - side / 2;
      return isPeak ? [centre(column, width), centre(row, height), HEAD, score] : [];
    }),
  );
}

test('the SIMD scan finds exactly the peaks of the plain soft cascade, at every width', () => {
  let total = 0;
  const side = fc.integer({ min: 4, max: 40 }).map((cells) => 4 * cells);
  fc.assert(
    fc.property(side, side, fc.nat(), (width, height, seed) => {
      const scan = { forest: randomForest(48, 4, 1, 1016, seed), floors: Int16Array.of(-300, -200, 0) };
      engine.scratch(() => {
        const plane = writePlane(engine, noisePlane(width, height, seed));
        const scanner = kernels.createScanner(writeForest(engine, scan.forest), engine.write(scan.floors), HEAD);
        const [count, hits] = engine.read(
          'u32',
          kernels.scanPyramid(scanner, kernels.createOctaves(plane), HEAD, 1),
          2,
        );
        expect([...engine.read('f32', hits, 4 * count)]).toEqual(plainHits(scan, plane, width, height));
        total += count;
      });
    }),
    { seed: 1, numRuns: 30 },
  );
  expect(total).toBeGreaterThan(300);
});
