// What the learned pose rule reads: the probability maps and HOG, over the whole head and around the face.
import { allocateStruct, arenaMark, arenaRewind } from '../arena';
import { BLOCK_VALUES, HOG_VALUES, hogBlocks, WINDOW, WINDOW_BLOCKS } from '../features/hog';
import { highFloats, lowFloats, roundLanes } from '../features/lanes';
import { createPlane } from '../image/plane';
import { warp } from '../image/warp';
import { Field, FRACTION_BITS } from './field';
import { CLASSES } from './forest';
import { findFaceCentre, Scene } from './scene';

/** The maps are averaged over this many cells each way. */
const MAP_CELLS = 12;
const WINDOW_FEATURES = HOG_VALUES + MAP_CELLS * MAP_CELLS * CLASSES;
/** Two windows, and zeros up to a whole vector. */
export const POSE_FEATURES = (2 * WINDOW_FEATURES + 15) & ~15;
/** In nodes. */
const FACE_SIDE = 72;

/** A rectangle of nodes, by its centre. A negative width mirrors it. */
@unmanaged
export class Window {
  x: f64;
  y: f64;
  width: f64;
  height: f64;
}

export function createWindow(x: f64, y: f64, width: f64, height: f64): Window {
  const window = allocateStruct<Window>();
  window.x = x;
  window.y = y;
  window.width = width;
  window.height = height;
  return window;
}

export function headWindow(maps: Field): Window {
  return createWindow(0.5 * maps.width, 0.5 * maps.height, maps.width, maps.height);
}

export function faceWindow(maps: Field): Window {
  const centre = findFaceCentre(maps);
  return createWindow(centre.x, centre.y, FACE_SIDE, FACE_SIDE);
}


@inline
function cellEdge(centre: f64, length: f64, index: i32): i32 {
  return <i32>nearest(centre + length * (<f64>index / MAP_CELLS - 0.5));
}

/** Each cell's mean probabilities, as six bytes. Beyond the crop they are zero. Writes two bytes more. */
function poolMaps(maps: Field, window: Window, target: usize): void {
  for (let row = 0; row < MAP_CELLS; row++) {
    const top = cellEdge(window.y, window.height, row);
    const bottom = cellEdge(window.y, window.height, row + 1);
    for (let column = 0; column < MAP_CELLS; column++, target += CLASSES) {
      const from = cellEdge(window.x, window.width, column);
      const to = cellEdge(window.x, window.width, column + 1);
      const left = max(min(from, to), 0);
      const right = min(max(from, to), maps.width);
      let low = f32x4.splat(0);
      let high = low;
      for (let y = max(top, 0); y < min(bottom, maps.height); y++) {
        let line = i16x8.splat(0);
        for (let x = left; x < right; x++) line = i16x8.add(line, i16x8.shr_u(v128.load(maps.at(x, y)), FRACTION_BITS));
        low = f32x4.add(low, lowFloats(line));
        high = f32x4.add(high, highFloats(line));
      }
      const share = f32x4.splat(1 / <f32>(abs(to - from) * (bottom - top)));
      const mean = roundLanes(f32x4.mul(low, share), f32x4.mul(high, share));
      v128.store64_lane(target, i8x16.narrow_i16x8_u(mean, mean), 0);
    }
  }
}

function describeWindow(scene: Scene, maps: Field, window: Window, target: usize): void {
  const mark = arenaMark();
  const view = createPlane(WINDOW, WINDOW);
  const offsetX = window.x - 0.5 * maps.width;
  const offsetY = window.y - 0.5 * maps.height;
  warp(scene.grey, offsetX, offsetY, window.width / WINDOW, 0, 0, window.height / WINDOW, view);
  hogBlocks(view, 0, 0, WINDOW_BLOCKS, WINDOW_BLOCKS, target, WINDOW_BLOCKS * BLOCK_VALUES, 0);
  poolMaps(maps, window, target + HOG_VALUES);
  arenaRewind(mark);
}

/** Writes `POSE_FEATURES` bytes. */
export function describePose(scene: Scene, maps: Field, head: Window, face: Window, target: usize): void {
  describeWindow(scene, maps, head, target);
  describeWindow(scene, maps, face, target + WINDOW_FEATURES);
  memory.fill(target + 2 * WINDOW_FEATURES, 0, POSE_FEATURES - 2 * WINDOW_FEATURES);
}
