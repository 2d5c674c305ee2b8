// The patch forest and each of its kernels, beside the plain TypeScript oracles, native OpenCV and ml-random-forest.
import { readFaceTable, readImage } from 'headpose-forest/node';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { trainPatchForest } from 'headpose-forest/train';
import { checkImage } from '../dist/input/image.js';
import { loadModel } from '../dist/model/file.js';
import { checkPatchForest, CROP_HEIGHT, CROP_WIDTH } from '../dist/model/patch-forest.js';
import { CHANNELS } from '../dist/wasm/channels.js';
import { Engine } from '../dist/wasm/engine.js';
import { installForest, type PatchForestKernels } from '../dist/wasm/patch-forest.js';
import { cropPlane, readPlane } from '../dist/wasm/plane.js';
import * as plain from '../test/oracles/channels.js';
import { collectVotes, findLeaf, parseTrees, patchGrid } from '../test/oracles/patch-forest.js';
import { cyclesPerSecond } from './patch-forest/clock.js';
import { mlForest } from './patch-forest/ml-forest.js';
import {
  asyncContender,
  compare,
  contender,
  fixture,
  nativePeer,
  peer,
  record,
  temporaryFile,
} from './support/index.js';

const STRIDE = 10;

const rows = await readFaceTable(fixture('faces.csv'));
const faces = await Promise.all(rows.map(async ({ image, box }) => ({ image: await readImage(image), box })));
const stored = checkPatchForest(await loadModel(new URL('../models/patch-forest.hpf', import.meta.url)));
const wasm = new URL('../wasm/papers.wasm', import.meta.url);
const engine = await Engine.load<PatchForestKernels>(wasm, 'papers.wasm', 'collectVotes');
const { kernels } = engine;
const forest = installForest(engine, stored);
const crop = cropPlane(engine, checkImage(faces[0].image), faces[0].box, CROP_WIDTH, CROP_HEIGHT);
const channels = kernels.computeChannels(crop);
const tables = kernels.integralImages(channels, CHANNELS);

const size = { width: CROP_WIDTH, height: CROP_HEIGHT };
const pixels = CROP_WIDTH * CROP_HEIGHT;
const grey = { data: readPlane(engine, crop, CROP_WIDTH, CROP_HEIGHT), ...size };
const allChannels = readPlane(engine, channels, CROP_WIDTH, CHANNELS * CROP_HEIGHT);
const plainChannels = Array.from({ length: CHANNELS }, (_, at) => ({
  data: allChannels.subarray(at * pixels),
  ...size,
}));
const plainTables = plainChannels.map(plain.integralImage);
const trees = parseTrees(stored);
const patches = patchGrid(STRIDE);

const simd = (work: () => unknown) => contender('SIMD WebAssembly', () => engine.scratch(work));
const openCvInput = [temporaryFile(grey.data), String(CROP_WIDTH), String(CROP_HEIGHT)];
const openCv = () => nativePeer('OpenCV, channels and integrals', 'channels.py', openCvInput);

/** A new box in each call, so that no call finds the last one's nodes in the cache. */
async function wholeMethod(name: string, options = {}) {
  const method = await createPatchForest({ models: { detector: false }, ...options });
  let call = 0;
  return contender(name, () => {
    const { image, box } = faces[call++ % faces.length];
    method.estimate(image, { boxes: [{ ...box, x: box.x + (call % 23) - 11, y: box.y + (call % 19) - 9 }] });
  });
}

const [whole] = await compare('Patch forest: yaw from a box', [
  await wholeMethod('patch forest'),
  await wholeMethod('5 trees, stride 20', { trees: 5, stride: 20 }),
  await wholeMethod('stride 3', { stride: 3 }),
  await openCv(),
]);
await compare("Valle's channels with integral images, 105×125", [
  simd(() => kernels.integralImages(kernels.computeChannels(crop), CHANNELS)),
  await openCv(),
  await nativePeer('OpenCV, coarse scales at half size', 'channels.py', [...openCvInput, '--half']),
]);
const [filters] = await compare("Valle's channels, 105×125", [
  simd(() => kernels.computeChannels(crop)),
  contender('plain TypeScript', () => plain.channels(grey)),
]);
const [integrals] = await compare('38 integral images, 105×125', [
  simd(() => kernels.integralImages(channels, CHANNELS)),
  contender('plain TypeScript', () => plainChannels.map(plain.integralImage)),
]);
const [walk] = await compare('Patch forest: tree traversal and votes', [
  simd(() => kernels.collectVotes(forest, tables, stored.trees, STRIDE)),
  contender('plain TypeScript', () => collectVotes(trees, plainTables, STRIDE)),
  ...[await peer('ml-random-forest', () => mlForest(trees, plainTables, patches))].flat(),
]);

const labelled = rows.flatMap((row) => [15, 45, 75].map((yaw) => ({ ...row, yaw })));
const growOneTree = () => trainPatchForest(labelled, { workers: 1, settings: { trees: 1, facesPerTree: 600 } });
await compare('Patch forest: training one tree on 600 faces', [asyncContender('one worker', growOneTree)], {
  rounds: 2,
  warmUp: false,
});

let nodes = 0;
for (const tree of trees) for (const patch of patches) findLeaf(tree, plainTables, patch, () => nodes++);
const clock = cyclesPerSecond();
record('Patch forest: unit costs, by the least CPU time', {
  'faces a second': 1 / whole.cpuSeconds.low,
  GHz: clock / 1e9,
  'cycles a pixel, all channels': (filters.cpuSeconds.low * clock) / pixels,
  'cycles a pixel, one integral image': (integrals.cpuSeconds.low * clock) / pixels / CHANNELS,
  'cycles a node': (walk.cpuSeconds.low * clock) / nodes,
  'nodes a face': nodes,
});
