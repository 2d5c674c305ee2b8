// core.wasm: what detection, the pose cascade and tracking need.
export { allocate, arenaMark, arenaRewind } from './arena';
export { reduceStrip } from './image/grey';
export { clearPlane, createPlane, planeRow } from './image/plane';
export { warp } from './image/warp';
export { createHead } from './cascade/head';
export { createStage } from './cascade/stage';
export { createWindow } from './cascade/window';
export { computeCells } from './features/cells';
export { createForest, highestFeature, predict } from './forest/forest';
export { describeRotation, setAngles } from './rotation/rotation';
export { createCascade, estimateHead } from './cascade/cascade';
export { probability } from './cascade/cascade';
export { scanPyramid } from './detector/pyramid';
export { createScanner } from './detector/scan';
export { verifyHead } from './detector/verify';
export { createOctaves } from './image/octaves';
export { resize } from './image/resize';
