// All of `/browser` that refers to no default file. Vite emits every file that an imported module names, used or not.
export { VideoError } from '../errors.js';
export { openCamera } from './camera.js';
export { onEachFrame } from './frames.js';
export { readPixels, type PixelSource, type ReadPixelsOptions } from './pixels.js';
