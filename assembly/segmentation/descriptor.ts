// What the learned pose rule reads: the probability maps and gradient cells, over the whole head and over its middle,
// and how strongly each pose's forest saw the face parts.
import { allocate, allocateStruct, arenaMark, arenaRewind } from '../arena';
import { CELL, CHANNELS, computeCells } from '../features/cells';
import { highFloats, lowFloats, roundLanes } from '../features/lanes';
import { createPlane } from '../image/plane';
import { warp } from '../image/warp';
import { POSES, Sites } from './classify';
import { Field, FRACTION_BITS } from './field';
import { CLASSES } from './forest';
import { Scene } from './scene';
import { aboveDoubt } from './votes';

const VIEW_SIDE = 64;
const VIEW_CELLS = VIEW_SIDE / CELL;
const CELL_FEATURES = VIEW_CELLS * VIEW_CELLS * CHANNELS;
/** The maps are averaged over this many cells each way. */
const MAP_CELLS = 12;
const WINDOW_FEATURES = CELL_FEATURES + MAP_CELLS * MAP_CELLS * CLASSES;
/** The forests' support is few features, so it is repeated to weigh as much as the others. */
export const SUPPORT_COPIES = 4;
export const FIRST_SUPPORT = 2 * WINDOW_FEATURES;
export const POSE_FEATURES = FIRST_SUPPORT + POSES * 4 * SUPPORT_COPIES;
/** The middle window, as a share of the whole. */
const MIDDLE = 0.66;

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

export function wholeWindow(maps: Field): Window {
  return createWindow(0.5 * maps.width, 0.5 * maps.height, maps.width, maps.height);
}


@inline
function cellEdge(centre: f64, length: f64, index: i32): i32 {
  return <i32>nearest(centre + length * (<f64>index / MAP_CELLS - 0.5));
}

/** Each cell's mean probabilities as six bytes, the small classes amplified. Writes two bytes more. */
function poolMaps(maps: Field, window: Window, target: usize): void {
  for (let row = 0; row < MAP_CELLS; row++) {
    const top = max(cellEdge(window.y, window.height, row), 0);
    const bottom = min(cellEdge(window.y, window.height, row + 1), maps.height);
    for (let column = 0; column < MAP_CELLS; column++, target += CLASSES) {
      const from = cellEdge(window.x, window.width, column);
      const to = cellEdge(window.x, window.width, column + 1);
      const left = max(min(from, to), 0);
      const right = min(max(from, to), maps.width);
      let low = f32x4.splat(0);
      let high = low;
      for (let y = top; y < bottom; y++) {
        let line = i16x8.splat(0);
        for (let x = left; x < right; x++) line = i16x8.add(line, i16x8.shr_u(v128.load(maps.at(x, y)), FRACTION_BITS));
        low = f32x4.add(low, lowFloats(line));
        high = f32x4.add(high, highFloats(line));
      }
      const nodes = f32x4.splat(<f32>max((right - left) * (bottom - top), 1));
      low = f32x4.mul(low, f32x4(0.5, 0.5, 0.5, 2));
      const means = roundLanes(f32x4.div(low, nodes), f32x4.div(f32x4.add(high, high), nodes));
      v128.store64_lane(target, i8x16.narrow_i16x8_u(means, means), 0);
    }
  }
}

function describeWindow(scene: Scene, maps: Field, window: Window, target: usize): void {
  const view = createPlane(VIEW_SIDE, VIEW_SIDE);
  const offsetX = window.x - 0.5 * maps.width;
  const offsetY = window.y - 0.5 * maps.height;
  warp(scene.grey, offsetX, offsetY, window.width / VIEW_SIDE, 0, 0, window.height / VIEW_SIDE, view);
  computeCells(view, target, VIEW_CELLS, VIEW_CELLS * CHANNELS);
  poolMaps(maps, window, target + CELL_FEATURES);
}

/** For each pose, four bytes: the roots of its shares of the support for eyes, nose and mouth, and a zero. */
export function measureSupport(sites: Sites): usize {
  const support = allocate(POSES * 16);
  let total = f32x4.splat(1);
  for (let pose = 0; pose < POSES; pose++) {
    let sums = f32x4.splat(0);
    for (let site = 0; site < sites.count; site++) {
      const own = aboveDoubt(sites.sum(pose, site));
      const parts = lowFloats(v128.shuffle<i16>(own, own, 3, 4, 5, 6, 6, 6, 6, 6));
      const squares = f32x4.mul(parts, parts);
      sums = f32x4.add(sums, f32x4.mul(squares, squares));
    }
    v128.store(support + pose * 16, sums);
    total = f32x4.add(total, sums);
  }
  for (let pose = 0; pose < POSES; pose++) {
    const roots = f32x4.mul(f32x4.sqrt(f32x4.div(v128.load(support + pose * 16), total)), f32x4.splat(255));
    const lanes = roundLanes(roots, roots);
    v128.store32_lane(support + pose * 4, i8x16.narrow_i16x8_u(lanes, lanes), 0);
  }
  return support;
}

/** Writes `POSE_FEATURES` bytes, for the head that fills `head`. */
export function describePose(scene: Scene, maps: Field, support: usize, head: Window, target: usize): void {
  const mark = arenaMark();
  const middle = createWindow(head.x, head.y + 0.04 * head.height, head.width * MIDDLE, head.height * MIDDLE);
  describeWindow(scene, maps, head, target);
  describeWindow(scene, maps, middle, target + WINDOW_FEATURES);
  for (let place = 0; place < POSES * SUPPORT_COPIES; place++) {
    const pose = head.width < 0 ? POSES - 1 - (place % POSES) : place % POSES;
    store<u32>(target + FIRST_SUPPORT + place * 4, load<u32>(support + pose * 4));
  }
  arenaRewind(mark);
}
