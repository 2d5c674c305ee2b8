// The crop on the grid that the CRF and the learned pose rule work on, and smoothing that stops at its edges.
import { allocate, allocateStruct, arenaMark, arenaRewind } from '../arena';
import { lowFloats, zipHigh32, zipHigh64, zipLow16, zipLow32, zipLow64 } from '../features/lanes';
import { createPlane, Plane } from '../image/plane';
import { blend, CERTAIN, createField, Field, FRACTION_BITS } from './field';
import { Crop, CROP_HEIGHT } from './lattice';

/** Crop pixels from one node to the next. */
export const NODE_PITCH = 4;
export const NODE_ROWS = CROP_HEIGHT / NODE_PITCH;
export const MID_GREY = 128 << FRACTION_BITS;


@unmanaged
export class Scene {
  /**
   * Each node's grey, redness, blueness and roughness, then its slope across and down, and the roughness in each of
   * those directions. Signed values are centred on `MID_GREY`.
   */
  appearance: Field;
  /** Each node's grey alone. */
  grey: Plane;
  /** A byte for each node: how much it differs in colour from the node to its left, and from the one above. */
  leftContrast: usize;
  upperContrast: usize;
}

/** Sums of four pixels across, for eight nodes, from pairs already summed. */
@inline
function foldPairs(left: v128, right: v128): v128 {
  return i16x8.narrow_i32x4_s(i32x4.extadd_pairwise_i16x8_s(left), i32x4.extadd_pairwise_i16x8_s(right));
}


@inline
function pairsAt(pixels: usize): v128 {
  return i16x8.extadd_pairwise_i8x16_u(v128.load(pixels));
}

/** The sums of four nodes' 16 pixels each, in the lower lanes. */
@inline
function nodeSums(plane: Plane, x: i32, y: i32): v128 {
  const corner = plane.row(y) + x;
  const stride = plane.stride;
  const upper = i16x8.add(pairsAt(corner), pairsAt(corner + stride));
  const sums = i16x8.add(upper, i16x8.add(pairsAt(corner + stride * 2), pairsAt(corner + stride * 3)));
  return foldPairs(sums, sums);
}


@inline
function clampLanes(lanes: v128): v128 {
  return i16x8.min_s(i16x8.max_s(lanes, i16x8.splat(0)), i16x8.splat(<i16>CERTAIN));
}

/** A signed value × 2^`gain`, around mid-grey. */
@inline
export function centred(lanes: v128, gain: i32): v128 {
  const limit = i16x8.splat(<i16>((MID_GREY - (1 << FRACTION_BITS)) >> gain));
  return i16x8.add(
    i16x8.shl(i16x8.min_s(i16x8.max_s(lanes, i16x8.neg(limit)), limit), gain),
    i16x8.splat(<i16>MID_GREY),
  );
}

/** The square root of sums of 16 grey steps, since most are small. */
@inline
function compress(sums: v128): v128 {
  const roots = i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.sqrt(lowFloats(sums)), f32x4.splat(700)));
  return clampLanes(i16x8.narrow_i32x4_s(roots, roots));
}

function describeNodes(crop: Crop, greys: Plane): Field {
  const field = createField(crop.width / NODE_PITCH, NODE_ROWS);
  const grey = crop.grey;
  for (let y = 0, node = field.data; y < CROP_HEIGHT; y += NODE_PITCH) {
    for (let x = 0; x < crop.width; x += 16, node += 64) {
      let rising = i16x8.splat(0),
        falling = rising,
        sinking = rising,
        lifting = rising;
      for (let row = y; row < y + NODE_PITCH; row++) {
        const own = v128.load(grey.row(row) + x);
        const after = grey.row(row) + x + 1;
        const right = x + 16 < crop.width ? v128.load(after) : v128.load8_lane(after + 14, v128.load(after), 15);
        const below = v128.load(grey.row(min(row + 1, CROP_HEIGHT - 1)) + x);
        rising = i16x8.add(rising, i16x8.extadd_pairwise_i8x16_u(i8x16.sub_sat_u(right, own)));
        falling = i16x8.add(falling, i16x8.extadd_pairwise_i8x16_u(i8x16.sub_sat_u(own, right)));
        lifting = i16x8.add(lifting, i16x8.extadd_pairwise_i8x16_u(i8x16.sub_sat_u(below, own)));
        sinking = i16x8.add(sinking, i16x8.extadd_pairwise_i8x16_u(i8x16.sub_sat_u(own, below)));
      }
      const slopes = centred(foldPairs(i16x8.sub(rising, falling), i16x8.sub(lifting, sinking)), 5);
      const steps = foldPairs(i16x8.add(rising, falling), i16x8.add(lifting, sinking));
      const stepsDown = zipHigh64(steps, steps);
      const green = nodeSums(crop.colour.second, x, y);
      const redness = centred(i16x8.sub(nodeSums(crop.colour.first, x, y), green), 2);
      const blueness = centred(i16x8.sub(nodeSums(crop.colour.third, x, y), green), 2);

      const greySums = nodeSums(grey, x, y);
      const means = i16x8.shr_u(greySums, 4);
      v128.store32_lane(greys.row(y / NODE_PITCH) + x / NODE_PITCH, i8x16.narrow_i16x8_u(means, means), 0);

      const a = zipLow16(i16x8.shl(greySums, 2), redness);
      const b = zipLow16(blueness, compress(i16x8.avgr_u(steps, stepsDown)));
      const c = zipLow16(slopes, zipHigh64(slopes, slopes));
      const d = zipLow16(compress(steps), compress(stepsDown));
      v128.store(node, zipLow64(zipLow32(a, b), zipLow32(c, d)));
      v128.store(node, zipHigh64(zipLow32(a, b), zipLow32(c, d)), 16);
      v128.store(node, zipLow64(zipHigh32(a, b), zipHigh32(c, d)), 32);
      v128.store(node, zipHigh64(zipHigh32(a, b), zipHigh32(c, d)), 48);
    }
  }
  return field;
}


@inline
function contrast(node: v128, other: usize): i32 {
  const parts = i32x4.dot_i16x8_s(i16x8.abs(i16x8.sub(node, v128.load(other))), i16x8(2, 3, 3, 0, 0, 0, 0, 0));
  return min((i32x4.extract_lane(parts, 0) + i32x4.extract_lane(parts, 1)) >> FRACTION_BITS, 255);
}

export function createScene(crop: Crop): Scene {
  const scene = allocateStruct<Scene>();
  scene.grey = createPlane(crop.width / NODE_PITCH, NODE_ROWS);
  const field = describeNodes(crop, scene.grey);
  scene.appearance = field;
  scene.leftContrast = allocate(field.width * NODE_ROWS);
  scene.upperContrast = allocate(field.width * NODE_ROWS);
  for (let y = 0, index = 0; y < NODE_ROWS; y++) {
    const above = y ? field.width << 4 : 0;
    for (let x = 0; x < field.width; x++, index++) {
      const node = field.data + (index << 4);
      store<u8>(scene.leftContrast + index, contrast(v128.load(node), x ? node - 16 : node));
      store<u8>(scene.upperContrast + index, contrast(v128.load(node), node - above));
    }
  }
  return scene;
}


@inline
function pull(node: usize, from: v128, weights: usize, contrast: usize): v128 {
  const pulled = blend(v128.load(node), from, v128.load(weights + ((<usize>load<u8>(contrast)) << 4)));
  v128.store(node, pulled);
  return pulled;
}

/** Runs along four rows at once, since each step waits for the one before. `direction` is 1 or -1. */
function sweepRows(field: Field, contrasts: usize, weights: usize, direction: i32): void {
  const width = field.width;
  const pitch = width << 4;
  for (let y = 0; y < field.height; y += 4) {
    let node = field.at(direction > 0 ? 0 : width - 1, y);
    let edge = contrasts + y * width + (direction > 0 ? 1 : width - 1);
    let a = v128.load(node),
      b = v128.load(node + pitch),
      c = v128.load(node + pitch * 2),
      d = v128.load(node + pitch * 3);
    for (let x = 1; x < width; x++, edge += direction) {
      node += direction << 4;
      a = pull(node, a, weights, edge);
      b = pull(node + pitch, b, weights, edge + width);
      c = pull(node + pitch * 2, c, weights, edge + width * 2);
      d = pull(node + pitch * 3, d, weights, edge + width * 3);
    }
  }
}

/**
 * The recursive edge-aware filter of Gastal and Oliveira (2011), from `source` to `target`, which may be the same.
 * A value travels about `reach` nodes over flat colour, and half as far where neighbours differ by `edgeContrast`.
 */
export function smooth(scene: Scene, source: Field, reach: f32, edgeContrast: f32, target: Field): void {
  const mark = arenaMark();
  const weights = allocate(256 << 4);
  for (let contrast = 0; contrast < 256; contrast++) {
    const barrier = <f32>contrast / edgeContrast;
    v128.store(weights + (contrast << 4), i16x8.splat(<i16>((32767 * reach) / (reach + 1 + barrier * barrier))));
  }
  if (target != source) memory.copy(target.data, source.data, source.bytes);
  sweepRows(target, scene.leftContrast, weights, 1);
  sweepRows(target, scene.leftContrast, weights, -1);
  const pitch = target.width << 4;
  const first = target.at(0, 1);
  const end = target.data + target.bytes;
  let edge = scene.upperContrast + target.width;
  for (let node = first; node < end; node += 16) pull(node, v128.load(node - pitch), weights, edge++);
  for (let node = end - 16; node >= first; node -= 16) pull(node - pitch, v128.load(node), weights, --edge);
  arenaRewind(mark);
}

/** Where the face lies in the crop, in nodes from its corner. */
@unmanaged
export class FaceCentre {
  x: f64;
  y: f64;
}

/** The mean of the centroids of the eyes, the nose and the mouth. Squaring the probabilities mutes stray ones. */
export function findFaceCentre(maps: Field): FaceCentre {
  let mass = f32x4.splat(1);
  let across = f32x4.splat(<f32>maps.width / 2);
  let down = f32x4.splat(<f32>maps.height / 2);
  for (let y = 0, node = maps.data; y < maps.height; y++) {
    let rowMass = f32x4.splat(0);
    for (let x = 0; x < maps.width; x++, node += 16) {
      const parts = f32x4.convert_i32x4_s(v128.load16x4_s(node, 6));
      const squares = f32x4.mul(parts, parts);
      rowMass = f32x4.add(rowMass, squares);
      across = f32x4.add(across, f32x4.mul(squares, f32x4.splat(<f32>x + 0.5)));
    }
    mass = f32x4.add(mass, rowMass);
    down = f32x4.add(down, f32x4.mul(rowMass, f32x4.splat(<f32>y + 0.5)));
  }
  const centre = allocateStruct<FaceCentre>();
  centre.x = meanOfThree(f32x4.div(across, mass));
  centre.y = meanOfThree(f32x4.div(down, mass));
  return centre;
}


@inline
function meanOfThree(lanes: v128): f64 {
  return (f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1) + f32x4.extract_lane(lanes, 2)) / 3;
}
