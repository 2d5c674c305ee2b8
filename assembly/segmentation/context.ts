// What the CRF's unary term reads at a node: the picture and the current probabilities, there and around it.
import { allocate, allocateStruct, allocateZeroed, arenaMark, arenaRewind } from '../arena';
import { highFloats, lowFloats, roundFloats } from '../features/lanes';
import { createField, Field, FRACTION_BITS, splitLanes, toProbabilities } from './field';
import { MAX_CROP_WIDTH } from './lattice';
import { centred, findFaceCentre, MID_GREY, NODE_PITCH, NODE_ROWS, Scene, smooth } from './scene';

/** The furthest node that a feature reads. Beyond the crop every plane is zero. */
const REACH = 24;
const ROW_BYTES = MAX_CROP_WIDTH / NODE_PITCH + REACH;
const PLANE_BYTES = ROW_BYTES * (NODE_ROWS + REACH);
const CORNER = REACH * ROW_BYTES + REACH;

/** Each group's first plane. */
const enum Planes {
  Appearance = 0,
  Detail = Appearance + 8,
  Surround = Detail + 4,
  FromSkin = Surround + 8,
  FromHair = FromSkin + 4,
  Position = FromHair + 4,
  Maps = Position + 8,
  NearMaps = Maps + 6,
  FarMaps = NearMaps + 6,
  BlurredMaps = FarMaps + 6,
  ByColour = BlurredMaps + 6,
  NearByColour = ByColour + 6,
  ByTexture = NearByColour + 6,
  Count = ByTexture + 6,
}

const SKIN = 1;
const HAIR = 2;
const NO_EDGES: f32 = 1e6;


@unmanaged
export class Context {
  scene: Scene;
  planes: usize;
  scratch: Field;

  /** Offsets from here are positive. */
  @inline
  site(x: i32, y: i32): usize {
    return this.planes + y * ROW_BYTES + x;
  }

  keep(field: Field, first: i32, lanes: i32): void {
    for (let y = 0; y < field.height; y++) {
      const row = this.site(0, y) + CORNER + first * PLANE_BYTES;
      splitLanes(field.at(0, y), field.width, lanes, row, PLANE_BYTES);
      if (field.width % 8)
        for (let lane = 0; lane < lanes; lane++) store<u32>(row + lane * PLANE_BYTES + field.width, 0);
    }
  }

  keepSmoothed(field: Field, reach: f32, edgeContrast: f32, first: i32, lanes: i32): void {
    smooth(this.scene, field, reach, edgeContrast, this.scratch);
    this.keep(this.scratch, first, lanes);
  }

  /** Keeps the appearance less the vectors from `other` on, which are `step` bytes apart. */
  keepDifference(other: usize, step: i32, first: i32): void {
    const appearance = this.scene.appearance.data;
    const scratch = this.scratch.data;
    for (let at: usize = 0, end = this.scratch.bytes; at < end; at += 16, other += step) {
      v128.store(scratch + at, centred(i16x8.sub(v128.load(appearance + at), v128.load(other)), 1));
    }
    this.keep(this.scratch, first, 4);
  }
}

export function createContext(scene: Scene): Context {
  const appearance = scene.appearance;
  const context = allocateStruct<Context>();
  context.scene = scene;
  context.planes = allocateZeroed(Planes.Count * PLANE_BYTES + 2 * CORNER);
  context.scratch = createField(appearance.width, appearance.height);
  context.keep(appearance, Planes.Appearance, 8);
  context.keepSmoothed(appearance, 2, NO_EDGES, Planes.Surround, 8);
  context.keepDifference(context.scratch.data, 16, Planes.Detail);
  return context;
}

/** The mean appearance of one class in this very picture, as the address of a vector. */
function meanAppearance(appearance: Field, maps: Field, part: i32): usize {
  let sums = f32x4.splat(0);
  let mass = f32x4.splat(1);
  for (let at: usize = 0; at < maps.bytes; at += 48) {
    const probability = f32x4.splat(<f32>load<i16>(maps.data + at + part * 2));
    const weight = f32x4.mul(probability, probability);
    sums = f32x4.add(sums, f32x4.mul(lowFloats(v128.load(appearance.data + at)), weight));
    mass = f32x4.add(mass, weight);
  }
  const mean = roundFloats(f32x4.div(sums, mass));
  const vector = allocate(16);
  v128.store(vector, i16x8.narrow_i32x4_s(mean, mean));
  return vector;
}


@inline
function level(node: usize, lane: i32, bits: i32): i32 {
  return load<u16>(node + lane * 2) >> (FRACTION_BITS + 8 - bits);
}

/** Sixteen levels over the half of a signed lane's range that starts at the byte `low`. */
@inline
function tint(node: usize, lane: i32, low: i32): i32 {
  return min(max(level(node, lane, 5) - low / 8, 0), 15);
}

const COLOUR_BINS = 4096;

/** Gives each node the mean probabilities of all the picture's nodes that look like it. */
function poolByLook(context: Context, maps: Field, withTexture: bool, target: Field): void {
  const mark = arenaMark();
  const nodes = maps.width * maps.height;
  const appearance = context.scene.appearance.data;
  const sums = allocateZeroed(COLOUR_BINS * 32);
  const bins = allocate(nodes * 4);
  for (let index = 0; index < nodes; index++) {
    const node = appearance + (index << 4);
    const redness = tint(node, 1, 104),
      blueness = tint(node, 2, 64);
    const look = withTexture
      ? ((redness >> 1) << 5) | ((blueness >> 1) << 2) | min(level(node, 3, 3), 3)
      : (redness << 4) | blueness;
    const bin = sums + (((level(node, 0, 4) << 8) | look) << 5);
    const probabilities = v128.load(maps.data + (index << 4));
    v128.store(bin, f32x4.add(v128.load(bin), lowFloats(probabilities)));
    v128.store(bin, f32x4.add(v128.load(bin, 16), highFloats(probabilities)), 16);
    store<usize>(bins + index * 4, bin);
  }
  for (let bin = sums; bin < sums + COLOUR_BINS * 32; bin += 32)
    v128.store(bin, toProbabilities(v128.load(bin), v128.load(bin, 16)));
  for (let index = 0; index < nodes; index++)
    v128.store(target.data + (index << 4), v128.load(load<usize>(bins + index * 4)));
  arenaRewind(mark);
}

/** Each node's place in the crop and beside the face, and its distances from the face's axes and from the crop's. */
function keepPositions(context: Context, maps: Field): void {
  const centre = findFaceCentre(maps);
  const faceX = <i16>(centre.x * 128),
    faceY = <i16>(centre.y * 128);
  const middle = <i16>(maps.width * 64),
    half = <i16>MID_GREY;
  const step = i16x8(128, 0, 128, 0, 128, 0, 128, 0);
  const distances = i16x8(0, 0, 0, 0, -1, -1, -1, 0);
  for (let y = 0, node = context.scratch.data; y < maps.height; y++) {
    const down = <i16>(y * 128);
    let place = i16x8(
      half - middle,
      down,
      half - faceX,
      down + half - faceY,
      -faceX,
      down - faceY,
      -middle,
      half + faceX - middle,
    );
    for (let x = 0; x < maps.width; x++, node += 16, place = i16x8.add_sat_s(place, step)) {
      v128.store(node, v128.bitselect(i16x8.abs(place), place, distances));
    }
  }
  context.keep(context.scratch, Planes.Position, 8);
}

/** Computes the planes that depend on the probabilities. */
export function describeContext(context: Context, maps: Field): void {
  const mark = arenaMark();
  const appearance = context.scene.appearance;
  context.keepDifference(meanAppearance(appearance, maps, SKIN), 0, Planes.FromSkin);
  context.keepDifference(meanAppearance(appearance, maps, HAIR), 0, Planes.FromHair);
  keepPositions(context, maps);
  context.keep(maps, Planes.Maps, 6);
  context.keepSmoothed(maps, 5, 10, Planes.NearMaps, 6);
  context.keepSmoothed(maps, 60, 5, Planes.FarMaps, 6);
  context.keepSmoothed(maps, 3, NO_EDGES, Planes.BlurredMaps, 6);
  poolByLook(context, maps, false, context.scratch);
  context.keep(context.scratch, Planes.ByColour, 6);
  context.keepSmoothed(context.scratch, 10, 12, Planes.NearByColour, 6);
  poolByLook(context, maps, true, context.scratch);
  context.keepSmoothed(context.scratch, 2, 20, Planes.ByTexture, 6);
  arenaRewind(mark);
}

/** Lists `count` planes at the eight nodes that lie `distance` away. Returns the list's new end. */
function listRing(end: usize, first: i32, count: i32, distance: i32): usize {
  for (let place = 0; place < 9; place++) {
    const across = (place % 3) - 1,
      down = place / 3 - 1;
    if (!across && !down) continue;
    const length = across && down ? (distance * 3 + 2) / 4 : distance;
    for (let plane = first; plane < first + count; plane++, end += 4) {
      store<u32>(end, CORNER + plane * PLANE_BYTES + (down * ROW_BYTES + across) * length);
    }
  }
  return end;
}

/** The first features read the node itself, one for each plane. */
export const OWN_FEATURES: i32 = Planes.Count;
export const CONTEXT_FEATURES = OWN_FEATURES + 8 * 68;

/** Each feature's offset from a site, as u32. */
export function contextOffsets(): usize {
  const offsets = allocate(CONTEXT_FEATURES * 4);
  for (let plane = 0; plane < Planes.Count; plane++) store<u32>(offsets + plane * 4, CORNER + plane * PLANE_BYTES);
  let end = offsets + OWN_FEATURES * 4;
  end = listRing(end, Planes.Appearance + 3, 3, 1);
  end = listRing(end, Planes.Appearance + 3, 3, 3);
  end = listRing(end, Planes.Detail, 2, 1);
  end = listRing(end, Planes.Detail, 2, 2);
  end = listRing(end, Planes.Detail, 1, 4);
  end = listRing(end, Planes.FromSkin, 2, 2);
  end = listRing(end, Planes.Surround + 3, 5, 6);
  end = listRing(end, Planes.Maps, 6, 2);
  end = listRing(end, Planes.NearMaps, 6, 4);
  end = listRing(end, Planes.BlurredMaps, 6, 3);
  end = listRing(end, Planes.BlurredMaps, 6, 7);
  end = listRing(end, Planes.BlurredMaps, 6, 13);
  end = listRing(end, Planes.BlurredMaps, 6, REACH);
  end = listRing(end, Planes.FarMaps, 3, 10);
  end = listRing(end, Planes.ByColour, 6, 1);
  end = listRing(end, Planes.ByTexture, 3, 3);
  listRing(end, Planes.FromHair, 2, 3);
  return offsets;
}
