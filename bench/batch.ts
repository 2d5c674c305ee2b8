// Many photos and frames: the worker pool and the CLI. Usage: tsx bench/batch.ts DATA
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createHeadPose } from 'headpose-forest';
import { createPool } from 'headpose-forest/node';
import type { RgbImage } from './adapters/adapter.js';
import { cycle, panningClip, sceneOf, testFaces } from './support/frames.js';
import {
  asyncContender,
  benchFile,
  compare,
  contender,
  dataFolder,
  fixture,
  peer,
  temporaryFile,
  temporaryFolder,
  type Contender,
} from './support/index.js';

/** Long enough for the uncounted round to finish each worker's warm-up. */
const BATCH = 1000;
const faces = await testFaces(125);
const frames = await Promise.all(faces.map(async (face) => (await sceneOf(face)).image));

function shared(image: RgbImage): RgbImage {
  const data = new Uint8Array(new SharedArrayBuffer(image.data.length));
  data.set(image.data);
  return { ...image, data };
}

async function poolOf(workers: number, images: RgbImage[]): Promise<Contender> {
  const pool = await createPool({ workers });
  const batch = Array.from({ length: BATCH }, cycle(images));
  async function run(): Promise<void> {
    for await (const result of pool.map(batch)) if ('error' in result) throw result.error;
  }
  return { ...asyncContender(`pool of ${workers}`, run), close: pool.close };
}

const headPose = await createHeadPose();
const next = cycle(frames);
const library = contender('library, no workers', () => Array.from({ length: BATCH }, () => headPose.estimate(next())));
for (const [memory, images] of Object.entries({ ordinary: frames, shared: frames.map(shared) })) {
  const pools = [await poolOf(2, images), await poolOf(1, images)];
  await compare(`${BATCH} decoded 640×480 frames in ${memory} memory`, [...pools, library]);
}

/** The shell's `times` gives the CPU time of its children. */
function program(name: string, ...command: string[]): Contender {
  async function time() {
    const start = performance.now();
    const times = execFileSync('sh', ['-c', '"$@" > /dev/null && times', 'sh', ...command], { encoding: 'utf8' });
    const spent = [...times.matchAll(/(\d+)m([\d.]+)s/g)].map(([, minutes, seconds]) => 60 * +minutes + +seconds);
    return { wall: (performance.now() - start) / 1000, cpu: spent.reduce((sum, part) => sum + part) };
  }
  return { name, time };
}

const CLI = [process.execPath, benchFile('../dist/cli/headpose.cjs')];
const WHOLE_RUNS = { warmUp: false, rounds: Number(process.env.BENCH_ROUNDS ?? 3) };
const folder = dataFolder ? join(dataFolder, 'data/AFLW2000') : fixture('');
await compare(
  `The photos of ${dataFolder ? 'AFLW2000' : 'fixtures/'}, from files, on all cores`,
  [
    program('sharp, decoding alone', process.execPath, benchFile('probes/decode.js'), folder),
    program('headpose pose', ...CLI, 'pose', folder, '--json'),
  ],
  WHOLE_RUNS,
);

const video = join(temporaryFolder(), 'clip.mp4');
const clip = Buffer.concat((await panningClip(faces[0])).map(({ data }) => data));
const encode = '-loglevel error -stream_loop 14 -f rawvideo -pix_fmt rgb24 -s 640x480 -r 30 -i'.split(' ');
const decoding = await peer('ffmpeg', () => {
  execFileSync('ffmpeg', [...encode, temporaryFile(clip), '-pix_fmt', 'yuv420p', '-preset', 'veryfast', video]);
  return program(
    'ffmpeg, decoding to RGB alone',
    ...'ffmpeg -loglevel error -i'.split(' '),
    video,
    ...'-pix_fmt rgb24 -f rawvideo -'.split(' '),
  );
});
const tracking = 'skipped' in decoding ? [] : [program('headpose track', ...CLI, 'track', video, '--json')];
await compare('900 frames of 640×480 H.264', [decoding, ...tracking], WHOLE_RUNS);
