export { addPatchFace, drawPatchFaces } from './faces';
export { createPatchSamples } from './samples';
export { growPatchTree } from './tree';
