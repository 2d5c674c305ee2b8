export { addPatchFace, countPatchViews, drawPatchFaces } from './faces';
export { createPatchSamples } from './samples';
export { growPatchTree } from './tree';
