import type { HeadPoseOptions } from '../cascade/head-pose.js';
import { UsageError } from '../errors.js';
import { checkOptions, describeValue, isRecord, ofType, type Rule } from '../input/options.js';
import { createTracker, type TrackedFace } from '../tracking/index.js';
import { onEachFrame } from './frames.js';
import { readPixels } from './pixels.js';
import { startWorker, trackerIn, type AnyTracker } from './worker-tracker.js';

export interface TrackVideoOptions extends HeadPoseOptions {
  /** Tracks in a worker: the package's own, or one that runs `headpose-forest/browser/worker`. Default false. */
  worker?: boolean | Worker;
  /** Gets the error that ended the tracking. Default: it is reported as uncaught. */
  onError?: (error: unknown) => void;
}

export interface TrackedFrame {
  width: number;
  height: number;
  /** In milliseconds. */
  timestamp: number;
  /** How many milliseconds the frame took, from reading its pixels to its result. */
  elapsed: number;
}

export interface VideoTracking {
  /** Makes each head's present pose its straight ahead. */
  recenter(): void;
  /** Forgets every head. */
  reset(): void;
  /** Ends the tracking and frees its memory. The video plays on. */
  stop(): void;
}

const A_WORKER: Rule = {
  accepts: (value) => typeof value === 'boolean' || value instanceof Worker,
  expected: 'a boolean or a Worker',
};

/** Runs a tracker on each new frame of a video or a camera. */
export async function trackVideo(
  video: HTMLVideoElement,
  onFaces: (faces: TrackedFace[], frame: TrackedFrame) => void,
  { worker = false, onError = (error) => reportError(error), ...options }: TrackVideoOptions = {},
): Promise<VideoTracking> {
  if (!isRecord(video as unknown) || !video.requestVideoFrameCallback || typeof onFaces !== 'function') {
    const got = `${describeValue(video)} and ${describeValue(onFaces)}`;
    throw new UsageError('INVALID_OPTION', `trackVideo takes a video element and a function, got ${got}.`);
  }
  checkOptions({ worker, onError }, { worker: A_WORKER, onError: ofType('function') });
  const tracker: AnyTracker = await (worker
    ? trackerIn(worker === true ? startWorker() : worker, options)
    : createTracker(options));
  let stopped = false;

  async function track(timestamp: number): Promise<[TrackedFace[], TrackedFrame]> {
    const start = performance.now();
    const image = await readPixels(video);
    const faces = await tracker.update(image, timestamp);
    return [faces, { width: image.width, height: image.height, timestamp, elapsed: performance.now() - start }];
  }

  function fail(error: unknown): undefined {
    if (stopped) return;
    stop();
    onError(error);
  }

  const stopFrames = onEachFrame(video, async (timestamp) => {
    if (video.readyState < video.HAVE_CURRENT_DATA) return;
    const result = await track(timestamp).catch(fail);
    if (result && !stopped) onFaces(...result);
  });

  function stop(): void {
    stopped = true;
    stopFrames();
    tracker.dispose();
  }

  return { recenter: () => void tracker.recenter(), reset: () => void tracker.reset(), stop };
}
