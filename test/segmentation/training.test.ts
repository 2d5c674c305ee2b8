import { existsSync, readFileSync } from 'node:fs';
import { compareMasks, scoreMasks } from 'headpose-forest/evaluate';
import { formatFaceTable, readMask, saveFile, saveMask } from 'headpose-forest/node';
import { createSegmenter } from 'headpose-forest/segmentation';
import { trainSegmentation } from 'headpose-forest/train';
import sharp from 'sharp';
import { headpose } from '../support/cli';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const [WIDTH, HEIGHT] = [80, 128];
const COLOURS = [
  [60, 110, 200],
  [225, 170, 140],
  [60, 35, 20],
  [245, 245, 245],
  [170, 110, 40],
  [190, 30, 60],
];

/** A head of ellipses, whose eyes, nose and mouth move with its yaw. */
async function cartoon(yaw, person) {
  const middle = 40 - yaw / 4;
  const shapes = [
    [2, 40, 50, 36, 44],
    [1, 40, 72 + person, 33, 44],
    [3, middle - 9, 56, 6, 4],
    [3, middle + 9, 56, 6, 4],
    [4, middle, 74, 6, 9],
    [5, middle, 95, 10, 4],
  ];
  const data = new Uint8Array(WIDTH * HEIGHT).map(
    (_, at) =>
      shapes.findLast(([, x, y, rx, ry]) => Math.hypot(((at % WIDTH) - x) / rx, (at / WIDTH - y) / ry) < 1)?.[0] ?? 0,
  );
  const box = { x: 0, y: 0, width: WIDTH, height: HEIGHT };
  const pixels = {
    ...box,
    format: 'rgb',
    data: Uint8Array.from([...data].flatMap((part) => COLOURS[part].map((value) => value + person))),
  };
  const [image, mask] = ['photo', 'mask'].map((kind) => scratch(`${kind}${yaw}.${person}.png`));
  await sharp(pixels.data, { raw: { width: WIDTH, height: HEIGHT, channels: 3 } }).toFile(image);
  await saveMask(mask, { ...box, data });
  return { row: { image, mask, box, yaw, subject: String(person) }, pixels, truth: { ...box, data } };
}

const YAWS = [-90, -60, -30, 0, 30, 60, 90];
const rows = (await Promise.all([0, 4].flatMap((person) => YAWS.map((yaw) => cartoon(yaw, person))))).map(
  ({ row }) => row,
);
const unseen = await Promise.all([-60, 0, 30].map((yaw) => cartoon(yaw, 2)));
const settings = {
  ...{ jitter: 0.2, wear: 0, folds: 2, calibrationViews: 28, views: 42, trees: 3, depth: 7, patchesPerTree: 1500 },
  ...{
    crfRounds: 1,
    crfViews: 14,
    nodesPerView: 600,
    crfTrees: 8,
    crfDepth: 6,
    crfRate: 0.6,
    ruleViews: 28,
    ruleEpochs: 20,
  },
};
const pose = await trainSegmentation(rows, { settings, workers: 1, data: 'cartoons' });

async function estimateUnseen(options) {
  const segmenter = await createSegmenter({ ...options, models: { pose, detector: false } });
  const faces = unseen.map(({ row, pixels }) => segmenter.estimate(pixels, { boxes: [row.box] })[0]);
  const masks = scoreMasks(faces.map(({ mask }, at) => compareMasks(unseen[at].truth, mask)));
  return { errors: faces.map(({ yaw }, at) => Math.abs(yaw - unseen[at].row.yaw)), ...masks };
}

test('both pose rules learn the yaw of an unseen person', async () => {
  expect((await estimateUnseen({})).errors).toEqual([0, 0, 0]);
  expect(
    Math.max(...(await estimateUnseen({ mode: 'pixels', step: 8, poseRule: 'votes' })).errors),
  ).toBeLessThanOrEqual(15);
});

test("the forests learn the masks, and the CRF improves on the superpixels'", async () => {
  const [rough, smooth] = [await estimateUnseen({ smoothing: false }), await estimateUnseen({})];
  expect(rough.pixelAccuracy).toBeGreaterThan(0.85);
  expect(smooth.meanF1).toBeGreaterThan(Math.max(rough.meanF1, 0.85));
});

test('the CLI trains the same bytes on two workers, scores masks, and saves them', async () => {
  const [table, model] = [scratch('faces.csv'), scratch('cartoon.hpf')];
  await saveFile(table, formatFaceTable(rows));
  const sets = Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
  headpose([
    'train',
    'segmentation',
    '--faces',
    table,
    '--out',
    model,
    '--workers',
    '2',
    '--data',
    'cartoons',
    ...sets,
  ]);
  expect(readFileSync(model).equals(pose)).toBe(true);

  const [scores] = headpose(['eval', '--faces', table, '--model', model, '--json', '--workers', '1']).lines;
  expect(scores).toMatchObject({ method: 'segmentation', masks: { count: 14 }, pose: { count: 14 } });

  const [{ row, truth }] = unseen;
  const flags = ['--box', 'whole', '--model', model, '--out', scratch('out'), '--draw', scratch('drawn'), '--json'];
  const { status, lines } = headpose(['segment', row.image, scratch('photo-missing.png'), ...flags]);
  expect([status, lines[0].faces[0].yaw, lines[1].code]).toEqual([1, -60, 'IMAGE_UNREADABLE']);
  const saved = await readMask(scratch('out/photo-60.2.png'), truth);
  expect(scoreMasks([compareMasks(truth, saved)]).pixelAccuracy).toBeGreaterThan(0.9);
  expect(existsSync(scratch('drawn/photo-60.2.pose.jpg'))).toBe(true);
});

test('rows without a yaw, without any mask, or with a mask of another size are refused', async () => {
  const train = (change) => trainSegmentation([{ ...rows[0], ...change }], { settings, workers: 1 });
  await expect(train({ yaw: undefined })).rejects.toMatchObject({ code: 'INVALID_TRAINING_DATA' });
  await expect(train({ mask: undefined })).rejects.toMatchObject({ code: 'INVALID_TRAINING_DATA' });
  await saveMask(scratch('small.png'), { x: 0, y: 0, width: 1, height: 1, data: Uint8Array.of(0) });
  await expect(train({ mask: scratch('small.png') })).rejects.toMatchObject({
    code: 'INVALID_MASK',
    message: expect.stringContaining('small.png is 1×1'),
  });
});
