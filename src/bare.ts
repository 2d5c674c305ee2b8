import { openHeadPose, type HeadPose, type HeadPoseOptions } from './cascade/head-pose.js';
import { openTracker, type Tracker } from './tracking/tracker.js';

export * from './api.js';
export type { TrackedFace, Tracker } from './tracking/tracker.js';

/** As the main entry's, with no default files: pass `wasm`, `models.pose` and `models.detector`. */
export function createHeadPose(options: HeadPoseOptions): Promise<HeadPose> {
  return openHeadPose(options);
}

/** As `/tracking`'s, with no default files. */
export function createTracker(options: HeadPoseOptions): Promise<Tracker> {
  return openTracker(options);
}
