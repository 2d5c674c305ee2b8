import { DEFAULT_FILES } from './cascade/default-files.js';
import { openHeadPose, type HeadPose, type HeadPoseOptions } from './cascade/head-pose.js';

export * from './api.js';

/** Loads the detector and the pose cascade. Every call after this one is synchronous. */
export function createHeadPose(options: HeadPoseOptions = {}): Promise<HeadPose> {
  return openHeadPose(options, DEFAULT_FILES);
}
