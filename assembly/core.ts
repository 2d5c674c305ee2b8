// core.wasm: what detection, the pose cascade and tracking need.
export { allocate, arenaMark, arenaRewind } from './arena';
export { reduceStrip } from './image/grey';
export { createOctaves } from './image/octaves';
export { clearPlane, createPlane, planeRow } from './image/plane';
export { resize } from './image/resize';
export { warp } from './image/warp';
export { computeCells } from './features/cells';
export { createForest, highestFeature, predict } from './forest/forest';
export { describeRotation, setAngles } from './rotation/rotation';
export { createCascade, estimateHead, followHead, probability } from './cascade/cascade';
export { createHead } from './cascade/head';
export { createStage } from './cascade/stage';
export { createWindow } from './cascade/window';
export { scanPyramid } from './detector/pyramid';
export { createScanner } from './detector/scan';
export { verifyHead } from './detector/verify';
export { likeness, takeThumbnail } from './tracking/likeness';
export { countFrom, smoothHead } from './tracking/smoothing';
