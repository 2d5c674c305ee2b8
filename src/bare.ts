import { openHeadPose, type HeadPose, type HeadPoseOptions } from './cascade/head-pose.js';

export * from './api.js';

/** As the main entry's, with no default files: pass `wasm`, `models.pose` and `models.detector`. */
export function createHeadPose(options: HeadPoseOptions): Promise<HeadPose> {
  return openHeadPose(options);
}
