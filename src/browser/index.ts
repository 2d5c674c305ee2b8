export { WorkerError } from '../errors.js';
export * from './bare.js';
export { trackVideo, type TrackedFrame, type TrackVideoOptions, type VideoTracking } from './track-video.js';
