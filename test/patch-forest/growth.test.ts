import fc from 'fast-check';
import { trainingEngine } from '../../dist/train/engine.js';

const engine = await trainingEngine();
const { kernels } = engine;
const [CHANNEL, POOL, PATCHES, MIN_LEAF] = [5, 64, 120, 20];

/** Count × log variance, with the trainer's floor under the variance. */
function weightedEntropy(yaws) {
  const mean = yaws.reduce((sum, yaw) => sum + yaw, 0) / yaws.length;
  return yaws.length * Math.log2(yaws.reduce((sum, yaw) => sum + (yaw - mean) ** 2, 0) / yaws.length + 18.75);
}

/** Grows a tree on patches whose rectangles have the given means in one channel, and are black in the others. */
function grow(means, yaws, { depth = 1, maxVariance = 8100 } = {}) {
  return engine.scratch(() => {
    const samples = kernels.createPatchSamples(1, 0, PATCHES, 1);
    // The fields of Samples, in assembly/patch-forest/training/samples.ts.
    const [rectangles, allMeans, allYaws] = engine.read('u32', samples + 16, 3);
    engine.view('i32', samples + 12, 1)[0] = PATCHES;
    engine
      .view('u8', allMeans, 38 * PATCHES * POOL)
      .fill(0)
      .set(means.flat(), CHANNEL * PATCHES * POOL);
    engine.view('f32', allYaws, PATCHES).set(yaws);
    const pool = Array.from({ length: POOL }, (_, at) =>
      engine.read('u8', rectangles + (CHANNEL * POOL + at) * 4, 4).join(),
    );
    const bounds = engine.read('u32', kernels.growPatchTree(samples, depth, 600_000, 25, MIN_LEAF, maxVariance), 8);
    const [kinds, test, , votes] = [0, 1, 2, 3].map((at) => [...engine.bytes.subarray(bounds[at], bounds[at + 4])]);
    const [first, second] = [1, 5].map((at) => pool.indexOf(test.slice(at, at + 4).join()));
    return { kinds, votes, channel: test[0], first, second, threshold: engine.read('i16', bounds[2], 1)[0] };
  });
}

const draw = (min, max, numRuns, seed) => fc.sample(fc.noBias(fc.integer({ min, max })), { seed, numRuns });
// Differences then take at most 25 values, so that the search tries every threshold.
const randomMeans = (seed) => Array.from({ length: PATCHES }, (_, patch) => draw(100, 112, POOL, seed * 1000 + patch));

test.each([1, 2])('the split search finds the gain that an exhaustive search does, seed %i', (seed) => {
  const [means, yaws] = [randomMeans(seed), draw(-90, 90, PATCHES, seed)];
  const sidesOf = (first, second, threshold) =>
    [true, false].map((left) => yaws.filter((_, at) => means[at][first] - means[at][second] < threshold === left));
  const entropyOf = (sides) =>
    sides.some(({ length }) => length < MIN_LEAF) ? Infinity : weightedEntropy(sides[0]) + weightedEntropy(sides[1]);
  let best = Infinity;
  for (let first = 0; first < POOL; first++) {
    for (let second = 0; second < first - (first % 16); second++) {
      for (let threshold = -8; threshold <= 9; threshold++)
        best = Math.min(best, entropyOf(sidesOf(first, second, threshold)));
    }
  }
  const { kinds, votes, channel, first, second, threshold } = grow(means, yaws);
  const sides = sidesOf(first, second, threshold);
  expect([channel, kinds]).toEqual([CHANNEL, [2, 1, 1]]);
  expect(Math.abs(entropyOf(sides) - best)).toBeLessThan(0.002 * PATCHES);
  const share = (side, index) => side.filter((yaw) => Math.round(yaw / 15) + 6 === index).length / side.length;
  expect(votes).toEqual(
    sides.flatMap((side) => Array.from({ length: 13 }, (_, at) => Math.round(255 * share(side, at)))),
  );
});

test('a leaf votes only up to the variance limit, and a split above two silent leaves is dropped', () => {
  const means = Array.from({ length: PATCHES }, (_, patch) => new Array(POOL).fill(0).fill(patch < 60 ? 0 : 255, 32));
  // The two halves have variances of 400 and 441.
  const yaws = means.map((_, patch) => (patch < 60 ? -60 + (patch % 2) * 40 : 20 + (patch % 2) * 42));
  expect(grow(means, yaws, { maxVariance: 400 }).kinds.sort()).toEqual([0, 1, 2]);
  expect(grow(means, yaws, { maxVariance: 399, depth: 3 }).kinds).toEqual([0]);
});

test.each([false, true])('faces are drawn equally from the classes that have any, mirror %s', (mirror) => {
  const yaws = Float32Array.of(...new Array(50).fill(2), 44, 46, -120);
  const views = engine.scratch(() => {
    const samples = kernels.createPatchSamples(1, 0, 60, 1);
    return [...engine.read('i32', kernels.drawPatchFaces(samples, engine.write(yaws), yaws.length, mirror), 60)];
  });
  const drawn = views.map((view) => yaws[view >> 1] * (view % 2 ? -1 : 1));
  const counts = [-120, -45, 0, 45, 120].map((centre) => drawn.filter((yaw) => Math.abs(yaw - centre) < 5).length);
  expect(counts).toEqual(mirror ? [12, 12, 12, 12, 12] : [20, 0, 20, 20, 0]);
  expect(new Set(views.filter((view) => view < 100)).size).toBe(counts[2]);
});
