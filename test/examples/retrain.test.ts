import { execFileSync } from 'node:child_process';
import { createHeadPose } from 'headpose-forest';
import { formatFaceTable, readFaceTable, readImage, saveFile } from 'headpose-forest/node';
import { FACES, ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();

test('retraining learns a camera whose labels are 8° off the shipped pitch', async () => {
  const headPose = await createHeadPose({ models: { detector: false } });
  const labelled = [];
  for (const { image, box } of await readFaceTable(FACES)) {
    const [{ yaw, pitch, roll }] = headPose.estimate(await readImage(image), { boxes: [box] });
    labelled.push({ image, box, yaw, pitch: pitch + 8, roll });
  }
  const shifted = (shifts) =>
    labelled.flatMap((row) => shifts.map((by) => ({ ...row, box: { ...row.box, x: row.box.x + by } })));
  await saveFile(scratch('train.csv'), formatFaceTable(shifted([-4, -2, 0, 2, 4])));
  await saveFile(scratch('test.csv'), formatFaceTable(shifted([-3, 3])));
  const args = ['examples/retrain.js', ...['train.csv', 'test.csv', 'mine.hpf'].map((name) => scratch(name))];
  const output = execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' });
  const [before, after] = output.match(/[\d.]+/g).map(Number);
  expect(after).toBeLessThan(before / 2);
});
