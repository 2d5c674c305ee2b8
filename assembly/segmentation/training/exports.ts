export { growBoostedTree, growPoseTree } from './forests';
export {
  contextColumns,
  drawUniform,
  patchColumns,
  recolour,
  sampleContext,
  sampleMask,
  samplePatches,
} from './samples';
export { createGrower, grownLeafCount, grownTests, grownThresholds } from './tree';
export { describeJitteredPoses, fitPoseRule } from './rule';
export { collectBallots, fitGains, scaleParts } from './calibration';
