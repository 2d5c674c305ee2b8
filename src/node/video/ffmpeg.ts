import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { VideoError } from '../../errors.js';
import { checkImageSize } from '../../input/image.js';
import { unreadableVideo, type TimedFrame } from './types.js';

/** ffmpeg's name for the container of each extension that a drawing may have. */
export const CONTAINERS: Record<string, string> = { mp4: 'mp4', mov: 'mov', mkv: 'matroska', webm: 'webm', avi: 'avi' };

/** How many frames are held back to learn the frame rate. */
const RATE_FRAMES = 10;

interface Ffmpeg {
  child: ChildProcess;
  /** Resolves, at its exit, to the first thing that it complained of. */
  complaint: Promise<string | undefined>;
}

/** So that no name is taken for a flag or a protocol. */
function asFile(path: string): string {
  return `file:${resolve(path)}`;
}

async function startFfmpeg(flags: string[]): Promise<Ffmpeg> {
  const child = spawn('ffmpeg', ['-nostdin', '-loglevel', 'error', ...flags], {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  try {
    await once(child, 'spawn');
  } catch (cause) {
    const advice = 'Install it (apt install ffmpeg, brew install ffmpeg); GIF and WebP work without it.';
    throw new VideoError('NO_FFMPEG', `video needs ffmpeg 5.1 or later on the PATH. ${advice}`, { cause });
  }
  let first: string | undefined;
  createInterface(child.stderr).on('line', (line) => (first ??= line.replace(/^(\[.*?\] )+|\.$/g, '')));
  const complaint = once(child, 'close').then(([status]) => first ?? (status === 0 ? undefined : 'ffmpeg stopped'));
  return { child, complaint };
}

/** Returns a function that takes the stream's next `length` bytes, or `undefined` if it ends first. */
function byteReader(stream: Readable): (length: number) => Promise<Buffer | undefined> {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  const nextChunk = (): Promise<IteratorResult<Buffer>> =>
    chunks.next().catch(() => ({ done: true, value: undefined }));
  let rest: Buffer = Buffer.alloc(0);
  // Asked for at once: Node discards the output of a child that exits before anyone reads.
  let coming = nextChunk();
  return async (length) => {
    const bytes = Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length;) {
      if (rest.length === 0) {
        const next = await coming;
        if (next.done) return undefined;
        [rest, coming] = [next.value, nextChunk()];
      }
      const copied = rest.copy(bytes, filled);
      [rest, filled] = [rest.subarray(copied), filled + copied];
    }
    return bytes;
  };
}

/** The next picture of a stream of PPM files, each of which starts "P6\nWIDTH HEIGHT\n255\n". */
async function nextPicture(nextBytes: ReturnType<typeof byteReader>): Promise<TimedFrame['image'] | undefined> {
  let header = '';
  while (!header.endsWith('\n255\n')) {
    const byte = await nextBytes(1);
    if (!byte) return undefined;
    header += byte.toString('latin1');
  }
  const [width, height] = header.split(/\s/).slice(1).map(Number);
  checkImageSize(width, height);
  const data = await nextBytes(3 * width * height);
  return data && { data, width, height, format: 'rgb' };
}

/**
 * A filter prints each frame's time, in microseconds, before its pixels go on. Two outputs would come in either order,
 * and ffmpeg would wait on one pipe while we waited on the other.
 */
const PRINT_TIMES = "settb=AVTB,metadata=add:key=seen:value=1,metadata=print:key=seen:direct=1:file='pipe\\:3'";

/** ffmpeg turns the frames upright, and makes their pixels square. */
export async function* readWithFfmpeg(path: string): AsyncGenerator<TimedFrame> {
  const { child, complaint } = await startFfmpeg([
    // A playlist must not reach the network.
    ...['-protocol_whitelist', 'file', '-i', asFile(path)],
    ...['-filter_complex', `[0:V:0]scale=iw*sar:ih,format=rgb24,${PRINT_TIMES}`],
    ...'-an -fps_mode passthrough -enc_time_base 1/1000000 -c:v ppm -threads 1 -f image2pipe pipe:1'.split(' '),
  ]);
  const nextBytes = byteReader(child.stdout as Readable);
  let frames = 0;
  try {
    for await (const line of createInterface(child.stdio[3] as Readable)) {
      const time = / pts:(\S+)/.exec(line)?.[1];
      if (time === undefined) continue;
      const image = await nextPicture(nextBytes);
      if (!image) break;
      yield { image, timestamp: Number(time) / 1000 };
      frames++;
    }
    const reason = (await complaint)?.replace(/^Stream specifier.*matches no streams/, 'it holds no video');
    if (frames === 0) throw unreadableVideo(path, reason?.replace(`${asFile(path)}: `, '') ?? 'it has no frames');
    if (reason) throw unreadableVideo(path, `it is cut off or corrupt (${reason})`);
  } finally {
    child.kill('SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
  }
}

/** Writes at the rate of the first frames, and repeats or drops later ones to keep their times. */
export async function writeWithFfmpeg(
  path: string,
  container: string,
  frames: AsyncIterableIterator<TimedFrame>,
): Promise<void> {
  const first: TimedFrame[] = [];
  for (let next; first.length < RATE_FRAMES && !(next = await frames.next()).done;) first.push(next.value);
  const { image, timestamp: start } = first[0];
  const interval = (first[first.length - 1].timestamp - start) / (first.length - 1) || 40;
  const { child, complaint } = await startFfmpeg([
    ...['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${image.width}x${image.height}`],
    ...['-framerate', (1000 / interval).toFixed(3), '-i', 'pipe:0'],
    // What every player plays: 4:2:0, which needs even sides.
    ...['-vf', 'pad=ceil(iw/2)*2:ceil(ih/2)*2', '-pix_fmt', 'yuv420p', '-f', container, '-y', asFile(path)],
  ]);
  async function* evenly(): AsyncGenerator<Uint8Array | Uint8ClampedArray> {
    let [written, shown] = [0, image];
    for (const source of [first, frames]) {
      for await (const frame of source) {
        const due = Math.round((frame.timestamp - start) / interval);
        for (; written <= due; written++) yield (written < due ? shown : frame.image).data;
        shown = frame.image;
      }
    }
  }
  const broken = await pipeline(evenly, child.stdin as Writable).catch((error: unknown) => error);
  const reason = await complaint;
  if (reason ?? broken) throw reason ? new Error(reason) : broken;
}
