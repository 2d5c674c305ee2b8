import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { readImage } from 'headpose-forest/node';
import { createSegmenter } from 'headpose-forest/segmentation';
import { loadModel } from '../../dist/model/file.js';
import { ASTRONAUT, ASTRONAUT_BOX } from '../support/files';
import { changedModel } from '../support/models';

const model = await loadModel('fixtures/models/segmentation.hpf');
const photo = await readImage(ASTRONAUT);
const wasm = await WebAssembly.compile(readFileSync('wasm/papers.wasm'));
const loadChanged = (change) =>
  createSegmenter({ wasm, models: { detector: false, pose: changedModel(model, change) } });

/** Two trees: a chain of `splits` splits, and a leaf. */
function chain(arrays, splits) {
  arrays['pose0.tests'] = new Uint16Array(2 * splits + 2).fill(0xffff, splits);
  arrays['pose0.thresholds'] = new Uint8Array(splits);
  arrays['pose0.leaves'] = new Int8Array(6 * (splits + 2));
}

test.each([
  ['"pose45" holds a tree', (arrays) => (arrays['pose45.tests'][0] = 1862)],
  ['"crf1" holds a tree', (arrays) => (arrays['crf1.tests'][0] = 1000)],
  ['"pose0" holds a tree', (arrays) => arrays['pose0.tests'].fill(0)],
  ['"pose0" holds a tree', (arrays) => arrays['pose0.tests'].fill(0xffff)],
  ['"pose0" holds a tree', (arrays) => chain(arrays, 21)],
  ['which 3 trees cannot', (_, settings) => settings.trees++],
  ['"pose90.leaves" holds', (arrays) => (arrays['pose90.leaves'] = arrays['pose90.leaves'].slice(6))],
  ['"crf0.thresholds" holds', (arrays) => (arrays['crf0.thresholds'] = new Uint8Array())],
  ['no array "crf2.tests"', (_, settings) => settings.crfRounds++],
  ['"rule.weights" holds', (arrays) => (arrays['rule.weights'] = arrays['rule.weights'].slice(1))],
  ['not finite', (arrays) => (arrays['rule.terms'][13] = NaN)],
  ['setting discrete', (_, settings) => delete settings.discrete],
])('a fault is named: %s', async (fault, change) => {
  await expect(loadChanged(change)).rejects.toMatchObject({
    code: 'MODEL_CORRUPT',
    message: expect.stringContaining(fault),
  });
});

test('a model with random damage is refused, or gives a sound result', async () => {
  const value = fc.oneof(fc.constantFrom(-1, -128, 127, 611, 1861, 3e38), fc.integer({ min: -32768, max: 32767 }));
  const edit = fc.tuple(fc.constantFrom(...Object.keys(model.arrays)), fc.nat(), fc.constantFrom(1, 1000), value);
  const outcomes = new Set();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
    const damage = (arrays) => {
      for (const [name, at, length, to] of edits) arrays[name].subarray(at % arrays[name].length).fill(to, 0, length);
    };
    const segmenter = await loadChanged(damage).catch(({ code }) => expect(code).toBe('MODEL_CORRUPT'));
    outcomes.add(segmenter ? 'accepted' : 'refused');
    if (!segmenter) return;
    const [{ yaw, confidence, distribution, mask }] = segmenter.estimate(photo, { boxes: [ASTRONAUT_BOX] });
    expect(Math.max(Math.abs(yaw) / 90, Math.abs(2 * confidence - 1))).toBeLessThanOrEqual(1);
    expect(distribution.reduce((sum, share) => sum + share)).toBeCloseTo(1, 9);
    expect(mask.data.every((part) => part < 6)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
  expect(outcomes.size).toBe(2);
});
