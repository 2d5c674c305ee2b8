import { Command } from 'commander';
import { withFaces } from '../node/draw-image.js';
import { readVideo, saveVideo } from '../node/video/index.js';
import type { TimedFrame } from '../node/video/types.js';
import { createTracker, type TrackedFace } from '../tracking/index.js';
import { wrongCall } from './flags.js';
import { addModelFlags, chooseMethod, qualityOption, type MethodFlags } from './method.js';
import { refuseOverwriting } from './output-paths.js';
import { addFormatFlags, createPrinter, resultOf, type FormatFlags } from './results.js';
import { createProgress } from './terminal.js';

interface TrackFlags extends MethodFlags, FormatFlags {
  draw?: string;
  cube?: boolean;
}

/** Prints each frame's faces, and hands the frame on. */
async function* tracked(video: string, flags: TrackFlags): AsyncGenerator<[TimedFrame, TrackedFace[]]> {
  const [, options] = await chooseMethod({ ...flags, method: 'cascade' }, true);
  const tracker = await createTracker(options);
  const printResult = await createPrinter(flags, 'video');
  const progress = createProgress();
  let frame = 0;
  try {
    for await (const current of readVideo(video)) {
      const { image, timestamp, frameCount = 0 } = current;
      const faces = tracker.update(image, timestamp);
      const { file, ...found } = resultOf(video, image, faces);
      await printResult({ file, frame, timestamp, ...found });
      progress.show('frames', ++frame, frameCount);
      yield [current, faces];
    }
  } finally {
    progress.stop();
  }
}

async function* drawn(frames: ReturnType<typeof tracked>, cube?: boolean): AsyncGenerator<TimedFrame> {
  for await (const [{ image, timestamp }, faces] of frames) {
    const drawing = await withFaces(image, faces, { cube, box: !cube });
    yield { image: { ...image, data: await drawing.raw().toBuffer() }, timestamp };
  }
}

async function track(video: string, flags: TrackFlags): Promise<void> {
  if (flags.cube && flags.draw === undefined) throw wrongCall('--cube goes with --draw.');
  const frames = tracked(video, flags);
  if (flags.draw === undefined) while (!(await frames.next()).done);
  else {
    refuseOverwriting([flags.draw], [video]);
    await saveVideo(flags.draw, drawn(frames, flags.cube));
  }
}

export function trackCommand(): Command {
  const command = new Command('track')
    .description('follow each head through a video')
    .argument('<video>', 'GIF, WebP, or any format that ffmpeg reads')
    .addOption(qualityOption());
  return addFormatFlags(addModelFlags(command))
    .option('--draw <file>', 'saves the video with its poses drawn: .mp4, .mov, .mkv, .webm, .avi, .gif or .webp')
    .option('--cube', 'draws a cube in place of the box')
    .action(track);
}
