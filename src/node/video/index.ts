import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import { HeadPoseError, UsageError } from '../../errors.js';
import { GIF_TAIL_BYTES, isCutGif } from '../gif.js';
import { causeOf } from '../read-file.js';
import { replaceFile } from '../write-file.js';
import { readAnimation, writeAnimation } from './animation.js';
import { CONTAINERS, readWithFfmpeg, writeWithFfmpeg } from './ffmpeg.js';
import { unreadableVideo, type TimedFrame } from './types.js';

async function framesOf(path: string): Promise<AsyncGenerator<TimedFrame>> {
  const file = await open(path);
  try {
    const { buffer: start } = await file.read(Buffer.alloc(12));
    if (!/^(GIF8|RIFF....WEBP)/s.test(start.toString('latin1'))) return readWithFfmpeg(path);
    const position = Math.max((await file.stat()).size - GIF_TAIL_BYTES, 0);
    const { buffer: end } = await file.read({ buffer: Buffer.alloc(GIF_TAIL_BYTES), position });
    return readAnimation(path, isCutGif(start, end));
  } finally {
    await file.close();
  }
}

/**
 * A video's frames, one at a time. GIF and WebP go through sharp, and other formats through the ffmpeg on the PATH.
 * A video that is cut off gives the frames that it has, and then throws.
 */
export async function* readVideo(path: string): AsyncGenerator<TimedFrame> {
  try {
    yield* await framesOf(path);
  } catch (error) {
    throw error instanceof HeadPoseError ? error : unreadableVideo(path, causeOf(error));
  }
}

/**
 * Saves frames of one size, atomically, in the format of the file's extension.
 * If `frames` throws, those before are saved, and then the error is passed on.
 */
export async function saveVideo(path: string, frames: AsyncIterable<TimedFrame>): Promise<void> {
  const extension = extname(path).slice(1).toLowerCase();
  const isAnimated = extension === 'gif' || extension === 'webp';
  if (!isAnimated && !Object.hasOwn(CONTAINERS, extension)) {
    const extensions = ['gif', 'webp', ...Object.keys(CONTAINERS)].join(', .');
    throw new UsageError('INVALID_OPTION', `${path} must end in one of .${extensions}.`);
  }
  let failure: unknown;
  async function* untilFailure(): AsyncGenerator<TimedFrame> {
    let count = 0;
    try {
      for await (const frame of frames) {
        count++;
        yield frame;
      }
    } catch (error) {
      if (count === 0) throw error;
      failure = error;
    }
  }
  const source = untilFailure();
  try {
    await replaceFile(path, (temporary) =>
      isAnimated
        ? writeAnimation(temporary, extension, source)
        : writeWithFfmpeg(temporary, CONTAINERS[extension], source),
    );
  } finally {
    await source.return(undefined);
  }
  if (failure) throw failure;
}
