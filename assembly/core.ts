// core.wasm: what detection, the pose cascade and tracking need.
export { allocate, arenaMark, arenaRewind } from './arena';
export { reduceStrip } from './image/grey';
export { clearPlane, createPlane, planeRow } from './image/plane';
export { warp } from './image/warp';
