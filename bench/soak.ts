// Whether memory stays flat: after an outsized photo, over 200,000 frames, and over 10,000 objects.
// The figures are resident memory. Only the first part asks for a garbage collection.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createHeadPose, type Image } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { createSegmenter } from 'headpose-forest/segmentation';
import { createTracker } from 'headpose-forest/tracking';
import sharp from 'sharp';
import { fixture, record, temporaryFolder } from './support/index.js';

const PORTRAIT = fixture('astronaut.jpg');
const megabytes = (): number => process.memoryUsage.rss() / 2 ** 20;

async function settledMegabytes(): Promise<number> {
  setFlagsFromString('--expose-gc');
  for (let round = 0; round < 2; round++) {
    runInNewContext('gc()');
    // Buffers are freed on another thread.
    await setTimeout(200);
  }
  return megabytes();
}

/** Records the most memory seen in each fifth of `count` steps. */
async function soak(title: string, count: number, step: (index: number) => unknown): Promise<void> {
  const peaks = [0, 0, 0, 0, 0];
  for (let index = 0; index < count; index++) {
    await step(index);
    if (index % 20 > 0) continue;
    const fifth = Math.floor((index * peaks.length) / count);
    peaks[fifth] = Math.max(peaks[fifth], megabytes());
    await setImmediate();
  }
  record(`${title}: peak of each fifth (MB)`, Object.fromEntries(peaks.map((peak, fifth) => [fifth + 1, peak])));
}

async function afterOutsizedPhoto(): Promise<void> {
  const outsized = join(temporaryFolder(), 'outsized.jpg');
  // In another process, so that making it leaves nothing behind in this one.
  const enlarge = 'require("sharp")(process.argv[1]).resize(8660, 5774).toFile(process.argv[2])';
  execFileSync(process.execPath, ['-e', enlarge, PORTRAIT, outsized], { cwd: new URL('.', import.meta.url) });
  const METHODS = {
    'detection and pose': () => createHeadPose(),
    'faces from 48 pixels up': () => createHeadPose({ minFaceSize: 48 }),
    segmentation: () => createSegmenter(),
  };
  for (const [name, create] of Object.entries(METHODS)) {
    const estimator = await create();
    const handle = async (photo: string): Promise<number> => estimator.estimate(await readImage(photo)).length;
    for (let round = 0; round < 10; round++) await handle(PORTRAIT);
    const before = await settledMegabytes();
    await handle(outsized);
    const atOnce = megabytes();
    const after = await settledMegabytes();
    await handle(PORTRAIT);
    record(`One 50-megapixel JPEG, ${name} (MB)`, { before, 'at once': atOnce, after });
    estimator.dispose();
  }
}

/** Clips of 50 frames, each of its own size. Every tenth frame also goes through `estimate`. */
async function overFrames(): Promise<void> {
  const widths = [160, 97, 320, 240, 641, 176, 352, 1280, 128, 480, 213];
  const clips: Image[] = [];
  for (const width of widths) {
    const height = Math.round(width * 0.75);
    const data = await sharp(PORTRAIT).resize(width, height, { position: 'top' }).ensureAlpha().raw().toBuffer();
    clips.push({ data, width, height, stride: width * 4 });
  }
  const [tracker, headPose] = [await createTracker(), await createHeadPose()];
  await soak('200,000 frames of mixed sizes', 200_000, (index) => {
    const clip = Math.floor(index / 50);
    const whole = clips[clip % clips.length];
    const panned = whole.data.subarray((index % 8) * 4);
    const frame = { ...whole, data: panned, width: whole.width - 8 - (clip % 23), height: whole.height - (clip % 19) };
    tracker.update(frame, (index * 1000) / 30);
    if (index % 10 === 0) headPose.estimate(frame);
  });
}

/** The last thousand disposed objects are kept, as a careless caller would keep them. */
async function overObjects(): Promise<void> {
  const image = await readImage(PORTRAIT);
  const boxes = [{ x: 178, y: 62, width: 92, height: 114 }];
  const disposed: unknown[] = [];
  await soak('10,000 objects created, used and disposed', 10_000, async (index) => {
    const rare = [createPatchForest, createSegmenter][index % 50];
    const object = await (rare ?? (index % 2 ? createTracker : createHeadPose))();
    if ('update' in object) object.update(image, 0);
    else object.estimate(image, { boxes });
    object.dispose();
    disposed[index % 1000] = object;
  });
}

await afterOutsizedPhoto();
await overFrames();
await overObjects();
