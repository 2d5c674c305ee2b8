export { drawFaces, facesToSvg } from './faces.js';
export type { DrawnFace, DrawOptions } from './strokes.js';
