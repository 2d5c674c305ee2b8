// The segmenter and its kernels, beside native OpenCV and the plain TypeScript oracles. DATA holds bsds/BSDS500.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createFeatures, type Image } from 'headpose-forest/features';
import { listPhotos } from 'headpose-forest/node';
import { createSegmenter, type SegmenterOptions } from 'headpose-forest/segmentation';
import sharp, { type Sharp } from 'sharp';
import * as plain from '../test/oracles/patches.js';
import { compare, contender, dataFolder, fixture, nativePeer, temporaryFile } from './support/index.js';

const OURS = 'SIMD WebAssembly';
const SEEDS = { count: 600, levels: 4, iterations: 4, bins: 5, prior: 2 };
/** Those of assembly/segmentation/classify.ts. */
const SEGMENTER_SEEDS = { count: 900, levels: 3, iterations: 1, bins: 6, prior: 2 };
const TIMED_PHOTOS = 10;

const features = await createFeatures();

async function pixelsOf(picture: Sharp): Promise<Image> {
  const { data, info } = await picture.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, format: info.channels === 1 ? 'gray' : 'rgb' };
}

function openCv(name: string, images: Image[], job: object) {
  const file = temporaryFile(Buffer.concat(images.map(({ data }) => data as Uint8Array)));
  return nativePeer(name, 'patches.py', [file, String(images[0].width), String(images[0].height), JSON.stringify(job)]);
}

/** OpenCV rounds the count to its own grid, so we ask for as many superpixels as it makes. */
async function matchedSeeds(image: Image): Promise<typeof SEEDS> {
  const probe = await openCv('OpenCV', [image], { seeds: SEEDS });
  if ('skipped' in probe) return SEEDS;
  await probe.close?.();
  return { ...SEEDS, count: Number(probe.facts?.superpixels) };
}

function ourSeeds(images: Image[], seeds: typeof SEEDS) {
  const run = () => images.map((image) => features.superpixels(image, seeds));
  return contender(OURS, run, { superpixels: run()[0].count });
}

const portrait = await pixelsOf(sharp(fixture('hopper.jpg')).resize(512, 683));
await compare('SEEDS, 512×683, 4 levels, 4 iterations', [
  ourSeeds([portrait], await matchedSeeds(portrait)),
  await openCv('OpenCV', [portrait], { seeds: SEEDS }),
]);

const bsds = dataFolder && join(dataFolder, 'bsds/BSDS500/data');
if (bsds && existsSync(bsds)) {
  const files = await listPhotos([join(bsds, 'images/test')]);
  const images: Image[] = [];
  for (const file of files) {
    const { width, height } = await sharp(file).metadata();
    // An upright photo is transposed, so that all have one size.
    images.push(
      await pixelsOf(width > height ? sharp(file) : sharp(await sharp(file).rotate(90).png().toBuffer()).flop()),
    );
  }
  const seeds = await matchedSeeds(images[0]);
  const labels = images.map((image) => Buffer.from(features.superpixels(image, seeds).labels.buffer));
  const truths = files.map((file) => file.replace(/images(.test.\d+)\.jpg$/, 'groundTruth$1.mat'));
  await compare(`SEEDS on ${TIMED_PHOTOS} photos, with boundary recall on all ${files.length} BSDS500 test photos`, [
    ourSeeds(images.slice(0, TIMED_PHOTOS), seeds),
    await openCv('OpenCV', images, {
      seeds: SEEDS,
      timed: TIMED_PHOTOS,
      truths,
      labels: temporaryFile(Buffer.concat(labels)),
    }),
  ]);
}

function centresOf(image: Image): number[][] {
  const { centres, count } = features.superpixels(image, SEGMENTER_SEEDS);
  return Array.from({ length: 900 }, (_, at) => [centres[2 * (at % count)], centres[2 * (at % count) + 1]]);
}

const grey = await pixelsOf(sharp(fixture('hopper.jpg')).resize(512, 683).greyscale());
const centres = centresOf(portrait);
const flatCentres = centres.flat();
await compare('HOG of 900 windows at superpixel centres, 512×683', [
  contender(OURS, () => features.hog(grey, flatCentres)),
  await openCv('OpenCV', [portrait], { centres }),
  contender('plain TypeScript', () => centres.map(([x, y]) => plain.hog(grey, x, y))),
]);
await compare('HSV histograms of 900 windows, 512×683', [
  contender(OURS, () => features.hsvHistograms(portrait, flatCentres)),
  contender('plain TypeScript', () => centres.map(([x, y]) => plain.hsvHistograms(portrait, x, y))),
]);

const head = await pixelsOf(
  sharp(fixture('hopper.jpg')).extract({ left: 100, top: 20, width: 336, height: 384 }).resize(448, 512),
);
const boxes = [{ x: 0, y: 0, width: head.width, height: head.height }];
async function method(name: string, options: SegmenterOptions) {
  const segmenter = await createSegmenter({ ...options, models: { detector: false } });
  return contender(name, () => segmenter.estimate(head, { boxes }));
}

const votes = { poseRule: 'votes', masks: false } as const;
await compare('Segmentation: one 448×512 crop through all 13 forests', [
  await method('SPB, Algorithm 1', votes),
  await openCv('OpenCV, SEEDS and HOG alone', [head], { seeds: SEGMENTER_SEEDS, centres: centresOf(head) }),
  await method('SPB, learned rule', { masks: false }),
  await method('SPB, learned rule, mask', { smoothing: false }),
  await method('SPB, learned rule, CRF (default)', {}),
  await method('PB at step 4, Algorithm 1', { ...votes, mode: 'pixels', step: 4 }),
  await method('PB at step 1, Algorithm 1', { ...votes, mode: 'pixels' }),
]);
