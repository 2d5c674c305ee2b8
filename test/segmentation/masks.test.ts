import { readFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { maskToPixels } from 'headpose-forest/draw';
import { compareMasks, scoreMasks } from 'headpose-forest/evaluate';
import { readCelebAMask, readFasseg, readMask, saveFile, saveMask } from 'headpose-forest/node';
import { MASK_COLOURS, mergeMasks } from 'headpose-forest/segmentation';
import { encode as encodeBmp } from 'bmp-ts';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const maskOf = (width, values, x = 0, y = 0) => ({
  x,
  y,
  width,
  height: values.length / width,
  data: Uint8Array.from(values),
});
const everyClass = maskOf(3, [0, 1, 2, 3, 4, 5]);
const invalid = (text) => ({ code: 'INVALID_MASK', message: expect.stringContaining(text) });

async function savePng(name, width, pixels, palette?) {
  const data = Uint8Array.from(pixels.flat());
  const channels = data.length / pixels.length;
  await saveFile(scratch(name), encode({ width, height: pixels.length / width, data, depth: 8, channels, palette }));
  return scratch(name);
}

test('a saved mask holds class indices with a palette, and reads back the same', async () => {
  await saveMask(scratch('saved.png'), everyClass);
  const { data, palette } = decode(readFileSync(scratch('saved.png')));
  expect([[...data], palette]).toEqual([[...everyClass.data], MASK_COLOURS]);
  expect(await readMask(scratch('saved.png'))).toEqual(everyClass);
});

test('grey indices, a reordered palette and blended FASSEG colours all read as classes', async () => {
  const blended = MASK_COLOURS.map((colour) => colour.map((value) => Math.abs(value - 20)));
  const files = [
    await savePng('grey.png', 3, [0, 1, 2, 3, 4, 5]),
    await savePng('reordered.png', 3, [5, 4, 3, 2, 1, 0], MASK_COLOURS.toReversed()),
    await savePng('blended.png', 3, blended),
  ];
  for (const file of files) expect(await readMask(file)).toEqual(everyClass);
});

test('a mask of the wrong size, with an unknown class or colour, or no picture at all is refused by name', async () => {
  const seven = await savePng('seven.png', 2, [0, 1, 2, 7]);
  await expect(readMask(seven)).rejects.toMatchObject(invalid('seven.png has the unknown class 7 at (1, 1)'));
  await expect(readMask(seven, { width: 3, height: 2 })).rejects.toMatchObject(
    invalid('seven.png is 2×2, but its photo is 3×2'),
  );
  const pink = await savePng('pink.png', 4, new Array(16).fill([255, 0, 255]));
  await expect(readMask(pink)).rejects.toMatchObject(invalid('pink.png has the colour #ff00ff'));
  await expect(readMask(scratch('none.png'))).rejects.toMatchObject(invalid('none.png could not be read'));
});

test.each([
  null,
  { ...everyClass, width: 4 },
  { ...everyClass, x: 0.5 },
  maskOf(1, [6]),
  { ...everyClass, data: Int8Array.of(-1, 0, 0, 0, 0, 0) },
])('the mask %j is refused', (mask) =>
  expect(() => maskToPixels(mask)).toThrow(expect.objectContaining({ code: 'INVALID_MASK' })),
);

test('where masks overlap, face parts beat skin and hair, and then the earlier face wins', () => {
  const merged = mergeMasks({ width: 5, height: 1 }, [maskOf(4, [1, 0, 2, 1]), maskOf(3, [2, 1, 4], 1)]);
  expect([...merged.data]).toEqual([1, 2, 2, 4, 0]);
  expect(() => mergeMasks({ width: 2, height: 2 }, [everyClass])).toThrow(/does not fit in 2×2/);
});

test('an overlay leaves the background clear, and gives each class its own colour', () => {
  const { data } = maskToPixels(everyClass, { opacity: 0.2 });
  expect([...data.filter((_, at) => at % 4 === 3)]).toEqual([0, 51, 51, 51, 51, 51]);
  expect(new Set(new Uint32Array(data.buffer)).size).toBe(6);
});

test("masks are scored over the estimate's rectangle, with all pixels pooled", () => {
  const truth = maskOf(3, [5, 5, 5, 0, 1, 1]);
  const scores = scoreMasks([
    compareMasks(truth, maskOf(3, [0, 0, 1], 0, 1)),
    compareMasks(truth, maskOf(1, [1], 2, 1)),
  ]);
  expect(scores).toMatchObject({ count: 2, pixelAccuracy: 0.75, f1: { background: 2 / 3, skin: 0.8 } });
  expect(scores.meanF1).toBeCloseTo((2 / 3 + 0.8) / 2, 12);
  expect(scores.confusion[1]).toEqual([1, 2, 0, 0, 0, 0]);
});

test('FASSEG as BMP gives yaw, person and mask, and leaves out a mask of another size', async () => {
  const bmp = (width) =>
    encodeBmp({ width, height: 2, bitPP: 24, data: Buffer.from(new Array(width * 2).fill([255, 0, 255, 255]).flat()) })
      .data;
  const path = (folder, series) => scratch(`fasseg/V3/Test_${folder}/-30/personne09${series}44+0-30.bmp`);
  for (const series of [1, 2]) {
    await saveFile(path('RGB', series), bmp(4));
    await saveFile(path('labels', series), bmp(4 * series));
  }
  const onReport = [];
  const rows = await readFasseg(scratch('fasseg'), { split: 'test', onReport: (line) => onReport.push(line) });
  const shared = { box: { x: 0, y: 0, width: 4, height: 2 }, yaw: -30, subject: 'person09' };
  expect(rows).toEqual([
    { ...shared, image: path('RGB', 1), mask: path('labels', 1) },
    { ...shared, image: path('RGB', 2) },
  ]);
  expect(onReport).toEqual([expect.stringContaining('8×2, but its photo is 4×2')]);
  expect([...(await readMask(rows[0].mask)).data]).toEqual(new Array(8).fill(1));
});

test("CelebAMask-HQ splits at file 4500, and its 19 labels become FASSEG's classes", async () => {
  const start = [
    [0, 0, 0],
    [204, 0, 0],
    [76, 153, 0],
    [204, 204, 0],
    [51, 51, 255],
    [204, 0, 204],
  ];
  const labels = [...new Array(19).keys()];
  const palette = labels.map((label) => start[label] ?? [label, 9, 9]);
  for (const number of [4499, 4500]) {
    await savePng(`celeb/train_label_all/${number}.png`, 19, labels, palette);
    await savePng(`celeb/train_img_all/${number}.jpg`, 19, labels);
  }
  const [train, test] = [
    await readCelebAMask(scratch('celeb')),
    await readCelebAMask(scratch('celeb'), { split: 'test' }),
  ];
  expect([...train, ...test].map(({ image }) => image.slice(-8))).toEqual(['4499.jpg', '4500.jpg']);
  const { data } = await readMask(test[0].mask);
  const [glasses, eye, brow, ear, lip, hat, neck, clothes] = [3, 4, 6, 8, 11, 14, 17, 18].map((label) => data[label]);
  expect({ glasses, eye, brow, ear, lip, hat, neck, clothes }).toEqual({
    glasses: 1,
    eye: 3,
    brow: 2,
    ear: 1,
    lip: 5,
    hat: 0,
    neck: 1,
    clothes: 0,
  });
});
