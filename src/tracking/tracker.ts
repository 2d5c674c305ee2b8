import { boxOfHead } from '../cascade/head-box.js';
import { CASCADE_FILES, HEAD_POSE_RULES, type Face, type HeadPoseOptions } from '../cascade/head-pose.js';
import { PLANS } from '../cascade/quality.js';
import { UsageError } from '../errors.js';
import { disposedError } from '../estimator/estimator.js';
import { loadMethod, type MethodFiles } from '../estimator/load.js';
import { checkImage, type Image } from '../input/image.js';
import { checkOptions, describeValue } from '../input/options.js';
import { Cascade, type CascadeKernels } from '../wasm/cascade.js';
import type { Pose } from '../wasm/rotation.js';
import type { TrackingKernels } from '../wasm/tracking.js';
import { Tracks } from './tracks.js';
import { Watcher } from './watcher.js';

export interface TrackedFace extends Face {
  /** The same for one head through crossings and short gaps. Ids count up from 1. */
  id: number;
  /** The pose in this frame alone, without smoothing. */
  raw: Pose;
}

export interface Tracker {
  /** The heads in the next frame, surest first. `timestamp` is in milliseconds; if it goes back, heads are found anew. */
  update(frame: Image, timestamp: number): TrackedFace[];
  /** Makes the way each head points now count as straight ahead. With no head in view, it waits for one. */
  recenter(): void;
  /** Forgets the heads, their ids and straight ahead. */
  reset(): void;
  /** Lets go of the models and the WebAssembly memory. */
  dispose(): void;
}

export async function openTracker(
  options: HeadPoseOptions,
  defaults?: MethodFiles<unknown>['defaults'],
): Promise<Tracker> {
  checkOptions(options, HEAD_POSE_RULES);
  const { engine, model, detector } = await loadMethod<CascadeKernels & TrackingKernels>(options, {
    ...CASCADE_FILES,
    defaults,
  });
  if (!detector) throw new UsageError('NO_DETECTOR', 'a tracker needs a detector, so models.detector cannot be false.');
  const watcher = new Watcher(new Cascade(engine, model, PLANS[options.quality ?? 'balanced']), detector);
  return assembleTracker(new Tracks(engine, watcher, detector.maxFaces));
}

function assembleTracker(tracks: Tracks | undefined): Tracker {
  function live(): Tracks {
    if (!tracks) throw disposedError();
    return tracks;
  }

  return {
    update(image, timestamp) {
      const state = live();
      const frame = checkImage(image);
      if (!Number.isFinite(timestamp)) {
        throw new UsageError(
          'INVALID_OPTION',
          `timestamp must be a number of milliseconds, got ${describeValue(timestamp)}.`,
        );
      }
      return state
        .update(frame, timestamp)
        .map((track) => ({
          id: track.id,
          box: boxOfHead(track.smoothed),
          ...state.shown(track, track.smoothed.pose),
          confidence: track.last.confidence,
          raw: state.shown(track, track.last.pose),
        }))
        .sort((a, b) => b.confidence - a.confidence);
    },
    recenter: () => live().recenter(),
    reset: () => live().reset(),
    dispose() {
      tracks = undefined;
    },
  };
}
