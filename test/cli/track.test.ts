import { readFileSync, writeFileSync } from 'node:fs';
import { readVideo } from 'headpose-forest/node';
import sharp from 'sharp';
import { headpose } from '../support/cli';
import { ASTRONAUT, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const FRAMES = 12;
const crop = (_, frame) =>
  sharp(ASTRONAUT)
    .extract({ left: 80 + 3 * frame, top: 0, width: 255, height: 241 })
    .toBuffer();
await sharp(await Promise.all(Array.from({ length: FRAMES }, crop)), { join: { animated: true } })
  .gif({ delay: Array(FRAMES).fill(40), effort: 1 })
  .toFile(scratch('pan.gif'));

async function countFrames(path) {
  let count = 0;
  for (const frames = readVideo(path); !(await frames.next()).done;) count++;
  return count;
}

test('each frame gets a line with its time, and the head keeps its id as it moves', async () => {
  const { lines, status } = headpose(['track', scratch('pan.gif'), '--json', '--draw', scratch('pan.mp4')]);
  expect(lines.map(({ frame, timestamp, faces }) => [frame, timestamp, faces.map(({ id }) => id)])).toEqual(
    Array.from({ length: FRAMES }, (_, frame) => [frame, 40 * frame, [lines[0].faces[0].id]]),
  );
  expect(lines[0].faces[0].box.x - lines.at(-1).faces[0].box.x).toBeGreaterThan(20);
  expect([status, await countFrames(scratch('pan.mp4'))]).toEqual([0, FRAMES]);
});

test('a cut-off video keeps its lines and its drawing, and ends with status 1', async () => {
  const whole = readFileSync(scratch('pan.gif'));
  writeFileSync(scratch('cut.gif'), whole.subarray(0, whole.length / 2));
  const { lines, status, stderr } = headpose(['track', scratch('cut.gif'), '--json', '--draw', scratch('cut.webp')]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/cut.gif .* cut off/)]);
  expect(lines.length).toBeGreaterThan(3);
  expect(await countFrames(scratch('cut.webp'))).toBe(lines.length);
});

test('a missing ffmpeg is named, and the video is never drawn over', () => {
  writeFileSync(scratch('clip.mp4'), 'any bytes');
  const withoutFfmpeg = headpose(['track', scratch('clip.mp4')], { env: { PATH: scratch() } });
  expect(withoutFfmpeg).toMatchObject({ status: 1, stderr: expect.stringMatching(/needs ffmpeg.*NO_FFMPEG/) });
  expect(headpose(['track', scratch('pan.gif'), '--draw', scratch('pan.gif')])).toMatchObject({
    status: 2,
    stdout: '',
  });
});
