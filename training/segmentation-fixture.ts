// Made fixtures/models/segmentation.{hpf,json}. They prove that format 1 files keep their results: never remake them
// to pass a test. The masks are ellipses and the yaws are made up, as the model is only there to be read.
// Usage: npx tsx training/segmentation-fixture.ts
import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { readFaceTable, readImage, saveFile, saveMask, type FaceRow } from 'headpose-forest/node';
import { createSegmenter } from 'headpose-forest/segmentation';
import { trainSegmentation } from 'headpose-forest/train';

/** Class, centre and radii, in shares of the box. Later ones lie on top. */
const ELLIPSES = [
  [2, 0.5, 0.25, 0.65, 0.55],
  [1, 0.5, 0.55, 0.48, 0.47],
  [3, 0.28, 0.36, 0.1, 0.04],
  [3, 0.72, 0.36, 0.1, 0.04],
  [4, 0.5, 0.53, 0.12, 0.11],
  [5, 0.5, 0.75, 0.2, 0.06],
];

async function withMask(row: FaceRow, folder: string): Promise<FaceRow> {
  const { width, height } = await readImage(row.image);
  const data = new Uint8Array(width * height).map((_, at) => {
    const across = ((at % width) - row.box.x) / row.box.width;
    const down = (at / width - row.box.y) / row.box.height;
    return ELLIPSES.findLast(([, x, y, rx, ry]) => Math.hypot((across - x) / rx, (down - y) / ry) < 1)?.[0] ?? 0;
  });
  const mask = join(folder, `${basename(row.image)}.png`);
  await saveMask(mask, { x: 0, y: 0, width, height, data });
  return { ...row, mask };
}

const folder = await mkdtemp(join(tmpdir(), 'headpose-'));
const rows = await Promise.all((await readFaceTable('fixtures/faces.csv')).map((row) => withMask(row, folder)));
const shifted = rows.flatMap((row) =>
  [0, 20, 40].map((yaw) => ({ ...row, box: { ...row.box, x: row.box.x + (row.box.width * yaw) / 150 }, yaw })),
);
const pose = await trainSegmentation(shifted, {
  settings: {
    ...{ folds: 1, views: 60, trees: 2, depth: 5, patchesPerTree: 3000 },
    ...{ crfSearch: 2048, crfMinGain: 1, descriptorsPerView: 4, ruleEpochs: 4, ruleSpread: 6, ruleDecay: 0.001 },
    ...{ crfRounds: 2, crfViews: 30, crfTrees: 4, crfDepth: 4, crfRate: 0.6, ruleViews: 60, calibrationViews: 30 },
  },
  data: 'The two fixture portraits, with made-up masks and yaws',
  terms: 'Public domain',
  workers: 1,
});
await rm(folder, { recursive: true });

const digest = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');
const expected = [];
for (const options of [{}, { mode: 'pixels', step: 4, poseRule: 'votes', smoothing: false }] as const) {
  const segmenter = await createSegmenter({ ...options, models: { pose, detector: false } });
  for (const { image, box } of rows) {
    const [{ mask, probabilities, ...face }] = segmenter.estimate(await readImage(image), { boxes: [box] });
    const sha256 = { mask: digest(mask.data), skin: digest(probabilities.skin) };
    expected.push({ image: basename(image), options, face, sha256 });
  }
}
await saveFile('fixtures/models/segmentation.hpf', pose);
await saveFile('fixtures/models/segmentation.json', Buffer.from(JSON.stringify(expected)));
