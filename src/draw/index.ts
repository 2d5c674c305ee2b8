export { drawFaces, facesToSvg } from './faces.js';
export type { DrawnFace, DrawOptions } from './strokes.js';
export { drawMask, maskToPixels, type MaskOptions } from './masks.js';
