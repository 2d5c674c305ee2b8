// What the fuzzer drives: each kind of model, mutated, and each entry point, with random input.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { createHeadPose, type Estimator } from 'headpose-forest';
import { createFeatures, type Features } from 'headpose-forest/features';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { createSegmenter, MASK_CLASSES } from 'headpose-forest/segmentation';
import { createTracker } from 'headpose-forest/tracking';
import {
  between,
  DETECTOR_OPTIONS,
  featureCalls,
  type FeatureCall,
  imageOf,
  mostly,
  optionsOf,
  picturesWithBoxes,
  PORTRAIT,
  PORTRAIT_BOX,
  searchedPictures,
  SEVERAL,
  videos,
} from './inputs';
import { damaged, damages } from './mutations';

/** Creates an object on the module that it is given, and returns the calls to make on it. Each call is one case. */
export type Trial = (wasm: WebAssembly.Module) => Promise<(() => unknown)[]>;

export interface Target {
  name: string;
  /** Its share of a run's cases, in thousandths. The cheaper a case, the larger. */
  share: number;
  trials: fc.Arbitrary<{ input: unknown; trial: Trial }>;
}

type Create = (options: object) => Promise<Estimator<unknown>>;

const [cascade, detector, patchForest, segmentation] = ['cascade', 'detector', 'patch-forest', 'segmentation'].map(
  (kind) => readFileSync(`fixtures/models/${kind}.hpf`),
);
const quality = fc.constantFrom('fast', 'balanced', 'best');
const portrait = imageOf(PORTRAIT);

function target<Input>(
  name: string,
  share: number,
  inputs: fc.Arbitrary<Input>,
  plan: (input: Input) => Trial,
): Target {
  const trials = inputs.map((input) => ({ input, trial: plan(input), [fc.toStringMethod]: () => fc.stringify(input) }));
  return { name, share, trials };
}

function mutatedPoseModel(
  kind: string,
  share: number,
  file: Uint8Array,
  create: Create,
  choices: fc.Arbitrary<object>,
) {
  return target(`mutated ${kind} models`, share, fc.tuple(damages, choices), ([damage, options]) => {
    const models = { pose: damaged(file, damage), detector: false };
    return async (wasm) => {
      const estimator = await create({ ...options, wasm, models });
      return [() => estimator.estimate(portrait, { boxes: [PORTRAIT_BOX] })];
    };
  });
}

const calls = fc.array(picturesWithBoxes, SEVERAL);

function randomBoxes(method: string, share: number, pose: Uint8Array, create: Create, choices: fc.Arbitrary<object>) {
  return target(`${method} on boxes`, share, fc.tuple(choices, calls), ([options, list]) => async (wasm) => {
    const estimator = await create({ ...options, wasm, models: { pose, detector: false } });
    return list.map(
      ({ picture, boxes }) =>
        () =>
          estimator.estimate(imageOf(picture), { boxes }),
    );
  });
}

function callFeature(features: Features, { name, picture, centres, options }: FeatureCall): unknown {
  const image = imageOf(picture);
  if (name === 'superpixels') return features.superpixels(image, options);
  return name === 'hog' || name === 'hsvHistograms' ? features[name](image, centres) : features[name](image);
}

const cascadeOptions = optionsOf({ quality });
const patchForestOptions = optionsOf({ trees: between(1, 3), stride: between(1, 64) });
const segmenterOptions = optionsOf({
  poseRule: fc.constantFrom('learned', 'votes'),
  votingClasses: fc.subarray([...MASK_CLASSES], { minLength: 1 }),
  smoothing: fc.boolean(),
  masks: fc.boolean(),
});
const pixelSteps = mostly(fc.constantFrom(16, 8), fc.constantFrom(4, 2, 1));
const segmenterModes = fc
  .tuple(segmenterOptions, fc.option(pixelSteps, { freq: 3 }))
  .map(([options, step]) => (step ? { mode: 'pixels', step, ...options } : options));
const searchOptions = optionsOf({ ...DETECTOR_OPTIONS, quality });
const models = { pose: cascade, detector };

export const TARGETS: Target[] = [
  mutatedPoseModel('cascade', 40, cascade, createHeadPose, cascadeOptions),
  mutatedPoseModel('patch-forest', 14, patchForest, createPatchForest, patchForestOptions),
  target('mutated detector models', 26, damages, (damage) => {
    const mutated = { ...models, detector: damaged(detector, damage) };
    return async (wasm) => {
      const headPose = await createHeadPose({ wasm, models: mutated, minFaceSize: 36, minConfidence: 0 });
      return [() => headPose.estimate(portrait)];
    };
  }),
  target('mutated models in a tracker', 16, fc.tuple(damages, fc.boolean()), ([damage, inPose]) => {
    const mutated = inPose ? { pose: damaged(cascade, damage) } : { detector: damaged(detector, damage) };
    return async (wasm) => {
      const tracker = await createTracker({ wasm, models: { ...models, ...mutated }, minFaceSize: 36 });
      return [() => [0, 33, 66].map((time) => tracker.update(portrait, time))];
    };
  }),
  mutatedPoseModel('segmentation', 4, segmentation, createSegmenter, segmenterModes),
  randomBoxes('cascade', 137, cascade, createHeadPose, cascadeOptions),
  randomBoxes('patch forest', 10, patchForest, createPatchForest, patchForestOptions),
  randomBoxes('segmentation', 3, segmentation, createSegmenter, segmenterModes),
  target('features', 50, fc.array(featureCalls, SEVERAL), (list) => async (wasm) => {
    const features = await createFeatures({ wasm });
    return list.map((call) => () => callFeature(features, call));
  }),
  target(
    'detection',
    350,
    fc.tuple(searchOptions, fc.array(searchedPictures, SEVERAL)),
    ([options, list]) =>
      async (wasm) => {
        const headPose = await createHeadPose({ ...options, wasm, models });
        return list.map((picture) => () => headPose.estimate(imageOf(picture)));
      },
  ),
  target('tracking', 350, fc.tuple(searchOptions, videos), ([options, frames]) => async (wasm) => {
    const tracker = await createTracker({ ...options, wasm, models });
    return frames.map(({ picture, timestamp, command }) => () => {
      if (command) tracker[command]();
      return tracker.update(imageOf(picture), timestamp);
    });
  }),
];
