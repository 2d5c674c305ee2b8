export { compareMasks, scoreMasks, summarizeMasks, type MaskScores } from './masks.js';
export { geodesicError, scorePose } from './pose.js';
export type { Angles } from '../draw/rotation.js';
export type { AngleErrors, ClassScores, Measure, PoseSample, PoseScores } from './pose.js';
export { renderReport, type Confusion, type LocatedSample, type ReportContent } from './report.js';
export { formatSummary, summarizePose, type Summary } from './summary.js';
export {
  confidenceAtFalseRate,
  matchDetections,
  scoreDetections,
  type DetectedPhoto,
  type DetectionScores,
} from './detection.js';
