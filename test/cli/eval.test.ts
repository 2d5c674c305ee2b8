import { readFileSync } from 'node:fs';
import { createHeadPose } from 'headpose-forest';
import { formatFaceTable, readFaceTable, readImage, saveFile } from 'headpose-forest/node';
import { headpose } from '../support/cli';
import { ASTRONAUT, FACES, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const headPose = await createHeadPose({ models: { detector: false } });

// Labels that are off by known amounts.
const rows = [];
for (const { image, box } of await readFaceTable(FACES)) {
  const [{ yaw, pitch, roll }] = headPose.estimate(await readImage(image), { boxes: [box] });
  rows.push({ image, box, yaw: yaw + 6, pitch: pitch - 3, roll });
}

async function evaluate(table, ...flags) {
  await saveFile(scratch('faces.csv'), formatFaceTable(table));
  return headpose(['eval', '--faces', scratch('faces.csv'), ...flags]);
}

test('a missing photo is named and gives status 1, and the other rows are scored and reported', async () => {
  const table = [...rows, { ...rows[0], image: scratch('absent.jpg') }];
  const { lines, status, stderr } = await evaluate(table, '--json', '--report', scratch('report.html'));
  const errors = { yaw: expect.closeTo(6), pitch: expect.closeTo(3), roll: expect.closeTo(0), mean: expect.closeTo(3) };
  expect(lines).toMatchObject([{ method: 'cascade', pose: { count: 2, ...errors } }]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('absent.jpg')]);
  expect(readFileSync(scratch('report.html'), 'utf8')).toContain('6.00°');
});

test('--detect counts a labelled place without a face as missed, and an unlabelled face as false', async () => {
  const helmet = { image: ASTRONAUT, box: { x: 300, y: 360, width: 120, height: 130 }, yaw: 80 };
  const { lines } = await evaluate([helmet, rows[1]], '--detect', '--max-faces', '1', '--json');
  expect(lines).toMatchObject([
    { detection: { photos: 2, faces: 2, recall: 0.5, profileRecall: 0, falsePerPhoto: 0.5 }, pose: { count: 1 } },
  ]);
});

test.each([
  ['no labels', [{ image: ASTRONAUT, box: rows[0].box }], /no row has a yaw/],
  ['no readable photo', [{ ...rows[0], image: scratch('absent.jpg') }], /no row could be scored/],
])('a table with %s gives no score', async (_, table, message) => {
  expect(await evaluate(table)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});
