import { placeOfBox, type Box } from '../input/box.js';
import type { Frame } from '../input/image.js';
import type { Engine, Pointer } from './engine.js';
import { regionAround, SMALLEST_REDUCED_HEAD, toPlane, type Place } from './head-region.js';
import { loadPlane, type PlaneKernels } from './plane.js';

/** Half a tile's side, in head sizes. */
const REACH = 1.3;
const strideOf = (side: number): number => Math.ceil(side / 16) * 16;
const MAX_SIDE = 2 * Math.ceil(2 * SMALLEST_REDUCED_HEAD * REACH);
const TILE_BYTES = strideOf(MAX_SIDE) * MAX_SIDE;
const TILES_A_SLAB = 1024;
/** The f64 of a TileLabel (assembly/cascade/training/scene.ts), then the tile's side. */
const LABEL_LENGTH = 15;

/** The grey pixels around each training head, reduced as inference would, in memory that workers share. */
export interface HeadTiles {
  count: number;
  /** Tiles have fixed places, and the system commits only the pages that they fill. */
  slabs: Uint8Array[];
  labels: Float64Array;
}

export interface TileFace {
  box: Box;
  head: Place;
  quaternion: readonly number[];
}

export function createHeadTiles(count: number): HeadTiles {
  const slabs = Array.from({ length: Math.ceil(count / TILES_A_SLAB) }, (_, slab) => {
    return new Uint8Array(new SharedArrayBuffer(Math.min(TILES_A_SLAB, count - slab * TILES_A_SLAB) * TILE_BYTES));
  });
  return { count, slabs, labels: new Float64Array(new SharedArrayBuffer(count * LABEL_LENGTH * 8)) };
}

export function tileLabel({ labels }: HeadTiles, index: number): Float64Array {
  return labels.subarray(index * LABEL_LENGTH, (index + 1) * LABEL_LENGTH);
}

/** False for a place that no tile was cut into. */
export function hasTile(tiles: HeadTiles, index: number): boolean {
  return tileLabel(tiles, index)[LABEL_LENGTH - 1] > 0;
}

export function tilePixels(tiles: HeadTiles, index: number): Uint8Array {
  const side = tileLabel(tiles, index)[LABEL_LENGTH - 1];
  const start = (index % TILES_A_SLAB) * TILE_BYTES;
  return tiles.slabs[Math.floor(index / TILES_A_SLAB)].subarray(start, start + strideOf(side) * side);
}

export function cutTile(
  engine: Engine<PlaneKernels>,
  frame: Frame,
  face: TileFace,
  tiles: HeadTiles,
  index: number,
): void {
  const { region, local } = regionAround(face.head, frame, REACH);
  const box = toPlane(placeOfBox(face.box), region);
  const first = toPlane({ x: 0, y: 0, size: 0 }, region);
  const last = toPlane({ x: frame.width, y: frame.height, size: 0 }, region);
  const places = [local.x, local.y, local.size, box.x, box.y, box.size, first.x, first.y, last.x, last.y];
  tileLabel(tiles, index).set([...face.quaternion, ...places, region.width]);
  const pixels = tilePixels(tiles, index);
  engine.scratch(() => {
    const start = engine.kernels.planeRow(loadPlane(engine, frame, region), 0);
    pixels.set(engine.view('u8', start, pixels.length));
  });
}

export function writeTile(engine: Engine<PlaneKernels>, tiles: HeadTiles, index: number): Pointer {
  const side = tileLabel(tiles, index)[LABEL_LENGTH - 1];
  const plane = engine.kernels.createPlane(side, side);
  engine.bytes.set(tilePixels(tiles, index), engine.kernels.planeRow(plane, 0) >>> 0);
  return plane;
}
