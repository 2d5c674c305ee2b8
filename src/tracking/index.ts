import { DEFAULT_FILES } from '../cascade/default-files.js';
import type { HeadPoseOptions } from '../cascade/head-pose.js';
import { openTracker, type Tracker } from './tracker.js';

export type { TrackedFace, Tracker } from './tracker.js';

/** Loads the detector and the pose cascade, to follow heads through a video. */
export function createTracker(options: HeadPoseOptions = {}): Promise<Tracker> {
  return openTracker(options, DEFAULT_FILES);
}
