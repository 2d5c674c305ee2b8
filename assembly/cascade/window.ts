import { allocate, allocateStruct } from '../arena';
import { CELL, CHANNELS, computeCells, ORIENTATIONS } from '../features/cells';
import { createPlane, Plane } from '../image/plane';
import { warp } from '../image/warp';
import { DEGREES } from '../rotation/rotation';
import { Head } from './head';

/** Cells along the window's side: a row of one channel is one vector. */
export const WINDOW_CELLS: i32 = 16;
const ROW_BYTES: i32 = WINDOW_CELLS * CHANNELS;
const GRID_BYTES: i32 = WINDOW_CELLS * ROW_BYTES;
/** The features are the cells, the same cells smoothed, and then these. */
const ZERO: i32 = 2 * GRID_BYTES;
const TURN: i32 = ZERO + 1;
const NOD: i32 = ZERO + 2;
export const LAST_STEP: i32 = ZERO + 3;
export const WINDOW_FEATURES: i32 = ZERO + 16;

/** A head as one stage sees it: cut out, stood upright, and mirrored where needed so that it faces left. */
@unmanaged
export class Window {
  pixels: Plane;
  features: usize;
  /** The head's up vector in the image, of unit length, with y up. */
  upX: f64;
  upY: f64;
  /** -1 if the window is mirrored, else 1. */
  side: f64;
  /** Degrees that the head is turned about its own neck, to the window's left. Unlike yaw, it goes on past 90. */
  turn: f64;
}

export function createWindow(): Window {
  const window = allocateStruct<Window>();
  window.pixels = createPlane(WINDOW_CELLS * CELL, WINDOW_CELLS * CELL);
  window.features = allocate(WINDOW_FEATURES);
  return window;
}

export function storeExtra(window: Window, feature: i32, value: f64): void {
  store<u8>(window.features + feature, <u8>min(max(nearest(value), 0), 127));
}

function orient(window: Window, head: Head): void {
  const length = sqrt(head.at(0, 1) * head.at(0, 1) + head.at(1, 1) * head.at(1, 1));
  const upX = length > 1e-6 ? head.at(0, 1) / length : 0;
  const upY = length > 1e-6 ? head.at(1, 1) / length : 1;
  const turn = Math.atan2(head.at(1, 2) * upX - head.at(0, 2) * upY, head.at(0, 0) * upY - head.at(1, 0) * upX);
  window.upX = upX;
  window.upY = upY;
  window.side = turn < 0 ? -1 : 1;
  window.turn = abs(turn) * DEGREES;
}

/** Weighs each cell and its neighbours 1, 2, 1, down and across. */
function smoothCells(cells: usize, smoothed: usize): void {
  const toRight = i8x16(0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
  const toLeft = i8x16(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15);
  for (let at = 0; at < GRID_BYTES; at += 16) {
    const above = v128.load(cells + (at < ROW_BYTES ? at : at - ROW_BYTES));
    const below = v128.load(cells + (at < GRID_BYTES - ROW_BYTES ? at + ROW_BYTES : at));
    const column = i8x16.avgr_u(i8x16.avgr_u(above, below), v128.load(cells + at));
    const sides = i8x16.avgr_u(i8x16.swizzle(column, toRight), i8x16.swizzle(column, toLeft));
    v128.store(smoothed + at, i8x16.avgr_u(sides, column));
  }
}


@inline
function storeTurn(window: Window): void {
  storeExtra(window, TURN, window.turn + 16);
}

/** Cuts a window `span` head sizes wide out of the plane, and computes its features. */
export function lookAt(window: Window, plane: Plane, head: Head, span: f64): void {
  orient(window, head);
  const step = (head.size * span) / (WINDOW_CELLS * CELL);
  const cosine = window.upY * step;
  const sine = window.upX * step;
  warp(plane, head.centreX, head.centreY, cosine * window.side, sine * window.side, -sine, cosine, window.pixels);
  computeCells(window.pixels, window.features, WINDOW_CELLS, ROW_BYTES);
  smoothCells(window.features, window.features + GRID_BYTES);
  v128.store(window.features + ZERO, i8x16.splat(0));
  storeTurn(window);
  storeExtra(window, NOD, 64 + 64 * head.at(2, 1));
}

/** Makes the features those of the window's mirror image, which costs far less than looking again. */
export function mirrorWindow(window: Window): void {
  const reversed = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  for (let row = window.features, end = row + ZERO; row < end; row += ROW_BYTES) {
    for (let channel = 0; channel < CHANNELS; channel++) {
      const twin = channel < ORIENTATIONS ? (4 - channel) & 7 : channel;
      if (twin < channel) continue;
      const own = v128.load(row + channel * 16);
      v128.store(row + channel * 16, i8x16.swizzle(v128.load(row + twin * 16), reversed));
      v128.store(row + twin * 16, i8x16.swizzle(own, reversed));
    }
  }
  window.side = -window.side;
  window.turn = -window.turn;
  storeTurn(window);
}
