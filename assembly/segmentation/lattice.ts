// The paper's 1,862 features, for all sites of a lattice with a pitch of one HOG cell. Such sites share their blocks,
// so nothing is stored for each site: a feature is a byte at a fixed offset from the site's address.
import { allocate, allocateStruct } from '../arena';
import { Colour, greyOf } from '../features/colour';
import { BLOCK_VALUES, CELL, HOG_VALUES, hogBlocks, ORIENTATIONS, WINDOW, WINDOW_BLOCKS } from '../features/hog';
import { HSV_VALUES, hsvBins, hsvLattice } from '../features/hsv';
import { Plane } from '../image/plane';

export const CROP_HEIGHT = 512;
export const MAX_CROP_WIDTH = 768;
export const LATTICE_ROWS = CROP_HEIGHT / CELL;
export const X_FEATURE = HOG_VALUES + HSV_VALUES;
export const PATCH_FEATURES = X_FEATURE + 2;

const ROW_BYTES = MAX_CROP_WIDTH / CELL + 16;
const PLANE_BYTES = ROW_BYTES * (LATTICE_ROWS + 8);
const HSV_PLANES = BLOCK_VALUES * PLANE_BYTES;
const X_PLANE = HSV_PLANES + HSV_VALUES * PLANE_BYTES;
const Y_PLANE = X_PLANE + PLANE_BYTES;
const MIRRORED_X_PLANE = Y_PLANE + PLANE_BYTES;

/** A head, 512 pixels high and a multiple of 16 wide. */
@unmanaged
export class Crop {
  colour: Colour;
  grey: Plane;
  bins: Colour;
  width: i32;
  /** The features of the lattice last described. */
  planes: usize;


  @inline
  site(column: i32, row: i32): usize {
    return this.planes + row * ROW_BYTES + column;
  }
}

export function createCrop(colour: Colour): Crop {
  const crop = allocateStruct<Crop>();
  crop.colour = colour;
  crop.grey = greyOf(colour);
  crop.bins = hsvBins(colour);
  crop.width = colour.first.width;
  crop.planes = allocate(MIRRORED_X_PLANE + PLANE_BYTES);
  return crop;
}

/** Computes the features of the sites centred on (`x` + 8 column, `y` + 8 row), for `x` and `y` from 0 to 7. */
export function describeLattice(crop: Crop, x: i32, y: i32): void {
  const columns = crop.width / CELL;
  const more = WINDOW_BLOCKS - 1;
  const reach = WINDOW / 2;
  hogBlocks(crop.grey, x - reach, y - reach, columns + more, LATTICE_ROWS + more, crop.planes, ROW_BYTES, PLANE_BYTES);
  hsvLattice(crop.bins, x, y, columns, LATTICE_ROWS, crop.planes + HSV_PLANES, ROW_BYTES, PLANE_BYTES);
  for (let column = 0; column < columns; column++) {
    const across = ((x + column * CELL) * 256) / crop.width;
    store<u8>(crop.planes + X_PLANE + column, across);
    store<u8>(crop.planes + MIRRORED_X_PLANE + column, 255 - across);
  }
  for (let row = 0; row < LATTICE_ROWS; row++) {
    const site = crop.site(0, row);
    memory.copy(site + X_PLANE, crop.planes + X_PLANE, columns);
    memory.copy(site + MIRRORED_X_PLANE, crop.planes + MIRRORED_X_PLANE, columns);
    memory.fill(site + Y_PLANE, <u8>(((y + row * CELL) * 256) / CROP_HEIGHT), columns);
  }
}

/** Each feature's offset, as u32. Through the `mirrored` offsets, a forest sees the head's mirror image. */
export function patchOffsets(mirrored: bool): usize {
  const offsets = allocate(PATCH_FEATURES * 4);
  for (let feature = 0; feature < HOG_VALUES; feature++) {
    const block = feature / BLOCK_VALUES;
    let column = block % WINDOW_BLOCKS;
    let value = feature % BLOCK_VALUES;
    if (mirrored) {
      column = WINDOW_BLOCKS - 1 - column;
      value = (ORIENTATIONS - 1 - (value >> 2)) * 4 + ((value & 3) ^ 1);
    }
    store<u32>(offsets + feature * 4, value * PLANE_BYTES + (block / WINDOW_BLOCKS) * ROW_BYTES + column);
  }
  for (let bin = 0; bin < HSV_VALUES; bin++)
    store<u32>(offsets + (HOG_VALUES + bin) * 4, HSV_PLANES + bin * PLANE_BYTES);
  store<u32>(offsets + X_FEATURE * 4, mirrored ? MIRRORED_X_PLANE : X_PLANE);
  store<u32>(offsets + X_FEATURE * 4, Y_PLANE, 4);
  return offsets;
}
