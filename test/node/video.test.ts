import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { readVideo } from 'headpose-forest/node';
import { saveVideo } from '../../dist/node/video/index.js';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const ffmpeg = (...flags) => execFileSync('ffmpeg', ['-loglevel', 'error', ...flags]);
const [width, height] = [64, 48];

/** Each frame's left half has a grey that tells its number; the right half is noise, so that frames take room. */
async function* frames(times, failure?) {
  for (const [frame, timestamp] of times.entries()) {
    const grey = (pixel) => (pixel % width < 32 ? 10 * frame : Math.imul(pixel + frame, pixel * 2654435761) >>> 24);
    const data = Uint8Array.from({ length: 3 * width * height }, (_, index) => grey(Math.floor(index / 3)));
    yield { image: { data, width, height, format: 'rgb' }, timestamp };
  }
  if (failure) throw failure;
}

async function read(path) {
  const video = { numbers: [], times: [], last: undefined, error: undefined };
  try {
    for await (const { image, timestamp } of readVideo(path)) {
      video.numbers.push(Math.round(image.data[1] / 10));
      video.times.push(timestamp);
      video.last = image;
    }
  } catch (error) {
    video.error = error;
  }
  return video;
}

const NUMBERS = Array.from({ length: 20 }, (_, frame) => frame);
const TIMES = NUMBERS.map((frame) => 40 * frame);

test.each(['gif', 'webp', 'mp4', 'mkv'])('a .%s keeps every frame and its time', async (extension) => {
  await saveVideo(scratch(`clip.${extension}`), frames(TIMES));
  expect(await read(scratch(`clip.${extension}`))).toMatchObject({ numbers: NUMBERS, times: TIMES, error: undefined });
});

test.each(['gif', 'mkv'])('a cut-off .%s gives its first frames, and then an error', async (extension) => {
  await saveVideo(scratch(`cut.${extension}`), frames(TIMES));
  const whole = readFileSync(scratch(`cut.${extension}`));
  writeFileSync(scratch(`cut.${extension}`), whole.subarray(0, whole.length * 0.7));
  const { numbers, error } = await read(scratch(`cut.${extension}`));
  expect(numbers.slice(0, 5)).toEqual(NUMBERS.slice(0, 5));
  expect(error).toMatchObject({ code: 'VIDEO_UNREADABLE', message: expect.stringMatching(/cut\..* cut off/) });
});

test("a phone's video is turned upright", async () => {
  await saveVideo(scratch('level.mp4'), frames(TIMES));
  // The track header's matrix, as a phone held upright writes it: a quarter turn clockwise.
  const file = readFileSync(scratch('level.mp4'));
  [0, 0x10000, 0, -0x10000, 0].forEach((value, at) => file.writeInt32BE(value, file.indexOf('tkhd') + 44 + 4 * at));
  writeFileSync(scratch('phone.mp4'), file);
  const { last } = await read(scratch('phone.mp4'));
  expect([last.width, last.height]).toEqual([height, width]);
  expect([...last.data.subarray(0, 3 * height)].every((value) => Math.abs(value - 190) < 8)).toBe(true);
});

test('frames far larger than a pipe all come to a reader that stalls, with sound and a change of size', async () => {
  const part = (size, start) => {
    const inputs = [`testsrc=s=${size}:r=25:d=4`, 'sine=d=4'].flatMap((source) => ['-f', 'lavfi', '-i', source]);
    return execFileSync('ffmpeg', [...inputs, '-output_ts_offset', start, '-f', 'mpegts', '-'], { stdio: 'pipe' });
  };
  writeFileSync(scratch('long.ts'), Buffer.concat([part('480x360', '10'), part('320x240', '14')]));
  const widths = [];
  for await (const { image } of readVideo(scratch('long.ts'))) {
    if (widths.push(image.width) % 7 === 0) await setTimeout(3);
  }
  expect(widths.length).toBeGreaterThan(195);
  expect(new Set(widths)).toEqual(new Set([480]));
});

test('uneven frames keep their own times', async () => {
  ffmpeg(
    '-f',
    'lavfi',
    '-i',
    'testsrc=s=32x32:r=10:d=1',
    '-vf',
    'select=lt(n\\,2)+gt(n\\,7)',
    '-fps_mode',
    'vfr',
    scratch('uneven.mkv'),
  );
  expect((await read(scratch('uneven.mkv'))).times).toEqual([0, 100, 800, 900]);
});

test('a name is never taken for a flag, a protocol or a command', async () => {
  await saveVideo(scratch('plain.mp4'), frames([0, 40]));
  const name = scratch('-i concat:a|b $(touch x); "é".mp4');
  renameSync(scratch('plain.mp4'), name);
  expect(await read(name)).toMatchObject({ numbers: [0, 1], error: undefined });
});

test('what is not a video is refused by name', async () => {
  writeFileSync(scratch('notes.mp4'), 'not a video');
  for (const name of ['notes.mp4', 'absent.mp4']) {
    const { error } = await read(scratch(name));
    expect(error).toMatchObject({ code: 'VIDEO_UNREADABLE', message: expect.stringContaining(name) });
  }
});

test.each(['gif', 'mp4'])(
  'a .%s whose source fails keeps the frames before, and is not made without any',
  async (type) => {
    const failure = new Error('the source failed');
    await expect(saveVideo(scratch(`part.${type}`), frames([0, 40, 80], failure))).rejects.toBe(failure);
    expect((await read(scratch(`part.${type}`))).numbers).toEqual([0, 1, 2]);
    await expect(saveVideo(scratch(`none.${type}`), frames([], failure))).rejects.toThrow('the source failed');
    expect(existsSync(scratch(`none.${type}`))).toBe(false);
  },
);
