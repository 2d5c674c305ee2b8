import fc from 'fast-check';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { encodeModel, loadModel } from '../../dist/model/file.js';
import { readImage } from '../../dist/node/index.js';

const model = await loadModel('fixtures/models/patch-forest.hpf');
const photo = await readImage('fixtures/hopper.jpg');
const boxes = [{ x: 172, y: 112, width: 182, height: 220 }];

/** Loads a changed copy of the fixture, with a checksum that matches. */
function loadChanged(change) {
  const arrays = Object.fromEntries(Object.entries(model.arrays).map(([name, array]) => [name, array.slice()]));
  const settings = { ...model.metadata.settings };
  change(arrays, settings);
  const pose = encodeModel({ kind: model.kind, metadata: { ...model.metadata, settings }, arrays });
  return createPatchForest({ models: { detector: false, pose } });
}

test.each([
  ['a channel that does not exist', ({ tests }) => (tests[0] = 38)],
  ['does not fit its patch', ({ tests }) => (tests[1] = 62 - tests[3])],
  ['does not fit its patch', ({ tests }) => (tests[6] = 62 - tests[8])],
  ['does not fit its patch', ({ tests }) => (tests[4] = 0)],
  ['does not fit its patch', ({ tests }) => tests.set([0, 0, 46, 1], 5)],
  ['a threshold is beyond', ({ thresholds }) => (thresholds[0] = -256)],
  ['neither a split nor a leaf', ({ kinds }) => (kinds[1] = 3)],
  ['deeper than', ({ kinds }) => kinds.fill(2)],
  ['whole trees', (arrays) => (arrays.kinds = arrays.kinds.slice(0, -1))],
  ['whole trees', (arrays) => (arrays.kinds = Uint8Array.of(...arrays.kinds, 2, 0))],
  ['whole trees', (_, settings) => settings.trees++],
  ['"votes" holds', (arrays) => (arrays.votes = arrays.votes.slice(13))],
  ['no array "tests"', (arrays) => delete arrays.tests],
  ['setting depth', (_, settings) => (settings.depth = 1e6)],
])('a fault is named: %s', async (fault, change) => {
  await expect(loadChanged(change)).rejects.toMatchObject({
    code: 'MODEL_CORRUPT',
    message: expect.stringContaining(fault),
  });
});

test('a model with random damage is refused, or gives a sound result', async () => {
  const value = fc.oneof(fc.nat(3), fc.nat(64), fc.integer({ min: -32768, max: 32767 }));
  const edit = fc.tuple(fc.constantFrom(...Object.keys(model.arrays)), fc.nat(), value);
  const outcomes = new Set();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
    const damage = (arrays) => edits.forEach(([name, at, to]) => (arrays[name][at % arrays[name].length] = to));
    const forest = await loadChanged(damage).catch(({ code }) => expect(code).toBe('MODEL_CORRUPT'));
    outcomes.add(forest ? 'accepted' : 'refused');
    if (!forest) return;
    const [{ yaw, confidence, distribution }] = forest.estimate(photo, { boxes });
    expect(Math.abs(yaw)).toBeLessThanOrEqual(90);
    expect(Math.abs(confidence - 0.5)).toBeLessThanOrEqual(0.5);
    expect(distribution.reduce((sum, share) => sum + share)).toBeCloseTo(1, 9);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(outcomes.size).toBe(2);
});
