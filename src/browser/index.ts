export { VideoError, WorkerError } from '../errors.js';
export { openCamera } from './camera.js';
export { onEachFrame } from './frames.js';
export { readPixels, type PixelSource, type ReadPixelsOptions } from './pixels.js';
export { trackVideo, type TrackedFrame, type TrackVideoOptions, type VideoTracking } from './track-video.js';
