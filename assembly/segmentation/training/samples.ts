// Turns a view of a masked face into training samples.
import { allocate, allocateZeroed } from '../../arena';
import { Colour } from '../../features/colour';
import { CELL, HOG_VALUES } from '../../features/hog';
import { HSV_VALUES } from '../../features/hsv';
import { largestLane } from '../../features/lanes';
import { Random } from '../../random';
import { CONTEXT_FEATURES, contextOffsets, describeContext, OWN_FEATURES } from '../context';
import { Crf } from '../crf';
import { CERTAIN } from '../field';
import { CLASSES } from '../forest';
import { Crop, describeLattice, LATTICE_ROWS, patchOffsets, X_FEATURE } from '../lattice';
import { LINE } from './tree';

const SKIN = 1;
const EYES = 3;
/** The class of a site beyond the photo. */
const UNKNOWN = 255;

/** `count` f64 from 0 to 1. */
export function drawUniform(seed: u32, stream: u32, count: i32): usize {
  const random = Random.create(seed, stream);
  const values = allocate(count * 8);
  for (let index = 0; index < count; index++) store<f64>(values + index * 8, random.uniform(0, 1));
  return values;
}

/** Scales the distance from grey by `saturation`, then each channel by its gain, and adds `lift`. Factors are below 4. */
export function recolour(colour: Colour, saturation: f64, red: f64, green: f64, blue: f64, lift: i32): void {
  const vivid = i16x8.splat(<i16>(saturation * 8192));
  for (let at = 0, end = colour.first.stride * colour.first.height; at < end; at += 8) {
    const outer = i16x8.avgr_u(v128.load8x8_u(colour.first.data + at), v128.load8x8_u(colour.third.data + at));
    const grey = i16x8.avgr_u(outer, v128.load8x8_u(colour.second.data + at));
    recolourEight(colour.first.data + at, grey, vivid, red, lift);
    recolourEight(colour.second.data + at, grey, vivid, green, lift);
    recolourEight(colour.third.data + at, grey, vivid, blue, lift);
  }
}


@inline
function recolourEight(pixels: usize, grey: v128, vivid: v128, gain: f64, lift: i32): void {
  const tinted = i16x8.add(grey, i16x8.q15mulr_sat_s(i16x8.shl(i16x8.sub(v128.load8x8_u(pixels), grey), 2), vivid));
  const lit = i16x8.add(
    i16x8.q15mulr_sat_s(i16x8.shl(tinted, 2), i16x8.splat(<i16>(gain * 8192))),
    i16x8.splat(<i16>lift),
  );
  v128.store64_lane(pixels, i8x16.narrow_i16x8_u(lit, lit), 0);
}

/** The mask's class at each of `columns` × `rows` points, centred on (`x`, `y`) with the given steps. */
export function sampleMask(
  mask: usize,
  width: i32,
  height: i32,
  columns: i32,
  rows: i32,
  x: f64,
  y: f64,
  rightX: f64,
  rightY: f64,
  downX: f64,
  downY: f64,
): usize {
  const classes = allocate(columns * rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const across = column - (columns - 1) * 0.5,
        down = row - (rows - 1) * 0.5;
      const u = x + across * rightX + down * downX,
        v = y + across * rightY + down * downY;
      const inside = u >= 0 && u < width && v >= 0 && v < height;
      store<u8>(classes + row * columns + column, inside ? load<u8>(mask + <i32>v * width + <i32>u) : UNKNOWN);
    }
  }
  return classes;
}

/** Deals `count` features from `first` on, shuffled, into places `from` to `to` of every line, and again as needed. */
function deal(columns: usize, lines: i32, from: i32, to: i32, first: i32, count: i32, random: Random): void {
  const deck = allocate(count * 2);
  for (let card = 0; card < count; card++) store<u16>(deck + card * 2, first + card);
  for (let line = 0, left = 0; line < lines; line++) {
    for (let place = from; place < to; place++) {
      if (left == 0) left = count;
      const pick = deck + random.below(left--) * 2;
      const feature = load<u16>(pick);
      store<u16>(pick, load<u16>(deck + left * 2));
      store<u16>(deck + left * 2, feature);
      store<u16>(columns + (line * LINE + place) * 2, feature);
    }
  }
}

/** The feature in each byte of a record. Every line has the position and some colour, which are too few to meet by chance. */
export function patchColumns(lines: i32, seed: u32): usize {
  const columns = allocate(lines * LINE * 2);
  const random = Random.create(seed, 0);
  const gradients = (HOG_VALUES + lines - 1) / lines;
  deal(columns, lines, 0, gradients, 0, HOG_VALUES, random);
  deal(columns, lines, gradients, LINE - 2, HOG_VALUES, HSV_VALUES, random);
  deal(columns, lines, LINE - 2, LINE, X_FEATURE, 2, random);
  return columns;
}

/** As `patchColumns`. Every line has some of the node's own features. */
export function contextColumns(lines: i32, seed: u32): usize {
  const columns = allocate(lines * LINE * 2);
  const random = Random.create(seed, 0);
  const around = CONTEXT_FEATURES - OWN_FEATURES;
  const places = (around + lines - 1) / lines;
  deal(columns, lines, 0, places, OWN_FEATURES, around, random);
  deal(columns, lines, places, LINE, 0, OWN_FEATURES, random);
  return columns;
}

/** `count` of `sites` sites, as i32, drawn at even steps along their running total of f32 `weights`. */
function drawSites(weights: usize, sites: i32, count: i32, random: Random): usize {
  let total: f64 = 0;
  for (let site = 0; site < sites; site++) total += load<f32>(weights + site * 4);
  const chosen = allocate(count * 4);
  let passed: f64 = load<f32>(weights);
  for (let index = 0, site = 0; index < count; index++) {
    const wanted = (total * (index + random.uniform(0, 1))) / count;
    while (passed <= wanted && site < sites - 1) passed += load<f32>(weights + ++site * 4);
    store<i32>(chosen + index * 4, site);
  }
  return chosen;
}

function copyRecord(site: usize, offsets: usize, columns: usize, bytes: i32, record: usize): void {
  for (let at = 0; at < bytes; at++) {
    store<u8>(record + at, load<u8>(site + load<u32>(offsets + <usize>load<u16>(columns + at * 2) * 4)));
  }
}

/** Skin beside an eye, the nose or the mouth is drawn as a class of its own, since it is the hardest. */
const SKIN_BY_PART = CLASSES;

function strataOf(classes: usize, across: i32): usize {
  const strata = allocate(across * LATTICE_ROWS);
  memory.copy(strata, classes, across * LATTICE_ROWS);
  for (let site = 0; site < across * LATTICE_ROWS; site++) {
    const part = <i32>load<u8>(classes + site);
    if (part < EYES || part == UNKNOWN) continue;
    for (let y = max(site / across - 2, 0); y < min(site / across + 3, LATTICE_ROWS); y++) {
      for (let x = max((site % across) - 2, 0); x < min((site % across) + 3, across); x++) {
        if (load<u8>(strata + y * across + x) == SKIN) store<u8>(strata + y * across + x, SKIN_BY_PART);
      }
    }
  }
  return strata;
}

/** Only a view wholly beyond the photo leaves nothing else to draw. */
@inline
function knownClass(classes: usize, site: i32): u8 {
  return load<u8>(classes + site) == UNKNOWN ? 0 : load<u8>(classes + site);
}

/**
 * Draws `count` sites for the pose forests, with a set share from each class.
 * classes: the mask on the lattice. Writes `count` records, and as many bytes of `labels`.
 */
export function samplePatches(
  crop: Crop,
  classes: usize,
  columns: usize,
  lines: i32,
  count: i32,
  seed: u32,
  stream: u32,
  records: usize,
  labels: usize,
): void {
  const across = crop.width / CELL;
  const sites = across * LATTICE_ROWS;
  const strata = strataOf(classes, across);
  const sizes = allocateZeroed(256 * 4);
  for (let site = 0; site < sites; site++) {
    const size = sizes + <usize>load<u8>(strata + site) * 4;
    store<f32>(size, load<f32>(size) + 1);
  }
  const shares = memory.data<f32>([17, 17, 17, 10, 15, 11, 13]);
  const weights = allocate(sites * 4);
  for (let site = 0; site < sites; site++) {
    const stratum = <usize>load<u8>(strata + site);
    // A sliver of a class does not get a whole share.
    store<f32>(
      weights + site * 4,
      stratum == UNKNOWN ? 0 : load<f32>(shares + stratum * 4) / (load<f32>(sizes + stratum * 4) + 4),
    );
  }
  const chosen = drawSites(weights, sites, count, Random.create(seed, stream));
  const offsets = patchOffsets(false);
  describeLattice(crop, CELL / 2, CELL / 2);
  for (let index = 0; index < count; index++) {
    const site = load<i32>(chosen + index * 4);
    copyRecord(crop.site(site % across, site / across), offsets, columns, lines * LINE, records + index * lines * LINE);
    store<u8>(labels + index, knownClass(classes, site));
  }
}

/**
 * Draws `count` nodes for the CRF's next round: more where the probabilities are unsure or show a face part. The mask
 * has no say in that, so the classes' odds at a node stay true. Also writes each node's unary vector to `scores`.
 */
export function sampleContext(
  crf: Crf,
  classes: usize,
  columns: usize,
  lines: i32,
  count: i32,
  seed: u32,
  stream: u32,
  records: usize,
  labels: usize,
  scores: usize,
): void {
  const maps = crf.probabilities;
  const nodes = maps.width * maps.height;
  const weights = allocate(nodes * 4);
  for (let index = 0; index < nodes; index++) {
    const node = maps.data + (index << 4);
    const doubt = CERTAIN - i16x8.extract_lane_s(largestLane(v128.load(node)), 0);
    const parts = 4 * <i32>load<i16>(node, 6) + load<i16>(node, 8) + load<i16>(node, 10);
    store<f32>(weights + index * 4, load<u8>(classes + index) == UNKNOWN ? 0 : <f32>(CERTAIN / 16 + doubt + parts / 2));
  }
  const chosen = drawSites(weights, nodes, count, Random.create(seed, stream));
  const offsets = contextOffsets();
  describeContext(crf.context, maps);
  for (let index = 0; index < count; index++) {
    const node = load<i32>(chosen + index * 4);
    copyRecord(load<usize>(crf.sites + node * 4), offsets, columns, lines * LINE, records + index * lines * LINE);
    store<u8>(labels + index, knownClass(classes, node));
    v128.store(scores + (index << 4), v128.load(crf.unary.data + (node << 4)));
  }
}
