import fc from 'fast-check';
import { Engine } from '../../dist/wasm/engine.js';
import { boostForest, TARGET_LENGTH } from '../../dist/wasm/boosting.js';
import { writeForest } from '../../dist/wasm/forest.js';
import { featureCount } from '../../dist/wasm/stages.js';
import { predict } from '../oracles/forest';
import { loadCore, noisePlane, randomForest } from '../support/kernels';

const engine = await loadCore();

test('the SIMD forest gives exactly the plain sums, at every depth and number of outputs', () => {
  const shapes = fc.tuple(...[4, 8, 7].map((max) => fc.integer({ min: 1, max })));
  fc.assert(
    fc.property(shapes, fc.nat(), ([groups, depth, outputs], seed) => {
      const forest = randomForest(16 * groups, depth, outputs, 999, seed);
      const features = noisePlane(999, 1, seed + 1, 0, 128).data;
      engine.scratch(() => {
        const [loaded, result] = [writeForest(engine, forest), engine.allocate(32)];
        engine.kernels.predict(loaded, engine.write(features), result);
        expect([...engine.view('f32', result, outputs)]).toEqual(predict(forest, features));
        expect(engine.kernels.highestFeature(loaded)).toBe(Math.max(...forest.firsts, ...forest.seconds));
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});

describe('boosting', () => {
  const layout = { side: 3, channels: 2, grids: 1, extras: 0 };
  const width = featureCount(layout);
  const sample = (seed) => noisePlane(width, 1, seed * 7919, 0, 128).data.fill(0, 18);
  const fresh = Array.from({ length: 300 }, (_, index) => sample(10_000 + index));
  const SETTINGS = { trees: 96, depth: 3, knee: 2, rate: 0.3, ridge: 5, candidates: 48, searched: 4096 };

  async function learn(targetOf, settings) {
    const rows = Uint32Array.from({ length: 3001 }, (_, row) => row);
    const table = { features: new Uint8Array(3001 * width), targets: new Float32Array(3001 * TARGET_LENGTH) };
    for (const row of rows) {
      table.features.set(sample(row), row * width);
      table.targets.set(targetOf(sample(row), row), row * TARGET_LENGTH);
    }
    const training = await Engine.load('wasm/training.wasm', 'training.wasm', 'growTree');
    const all = { ...SETTINGS, refits: 1, refitRidge: 20, coarseness: 0.5, ...settings };
    return boostForest(training, { table, rows, layout, settings: all, seed: 1, stream: 0 });
  }

  test('learns a regression, although a tenth of its labels are nonsense', async () => {
    const truth = (features) => [(features[0] - features[1]) / 40, features[9] > 64 ? 1 : -1, 0.5];
    const labels = (features, row) => [...(row % 10 ? truth(features) : [40, 40, 40]), 0, 0, 0, 0, 1];
    const forest = await learn(labels, { outputs: 3, classifies: false });
    const errors = fresh.map((one) => Math.hypot(...predict(forest, one).map((value, at) => value - truth(one)[at])));
    expect(errors.reduce((a, b) => a + b) / errors.length).toBeLessThan(0.35);
  });

  test('learns two classes', async () => {
    const sign = (features) => (features[3] - features[4] > 10 && features[12] < 90 ? 1 : -1);
    const forest = await learn((features) => [0, 0, 0, 0, 0, 0, 0, sign(features)], { outputs: 1, classifies: true });
    expect(fresh.filter((one) => Math.sign(predict(forest, one)[0]) === sign(one)).length).toBeGreaterThan(288);
  });
});
