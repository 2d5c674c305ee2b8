// Steps 1 and 2a of the paper's Algorithm 1: every pose's forest classifies every site.
import { allocate, allocateZeroed } from '../arena';
import { CELL } from '../features/hog';
import { Labels, superpixelCentres } from '../superpixels/labels';
import { seedsSuperpixels } from '../superpixels/seeds';
import { addForest, Forest, GROUP, wholeGroups } from './forest';
import { Crop, CROP_HEIGHT, describeLattice, LATTICE_ROWS } from './lattice';

export const POSES = 13;

const SUPERPIXELS = 900;
const SEEDS_LEVELS = 3;
const SEEDS_ITERATIONS = 1;
const SEEDS_BINS = 6;
const SEEDS_PRIOR = 2;

/** The classified pixels or superpixels of a crop. */
@unmanaged
export class Sites {
  count: i32;
  /** For each pose, `poseBytes` apart, each site's vector of leaf sums. */
  sums: usize;
  poseBytes: i32;
  /** In per-superpixel mode. */
  superpixels: Labels | null;
  /** In per-pixel mode: the pixels from one site to the next, and each site's place in that grid, as i32. */
  step: i32;
  places: usize;
  cropWidth: i32;


  @inline
  sum(pose: i32, site: i32): v128 {
    return v128.load(this.sums + pose * this.poseBytes + (site << 4));
  }
}

function createSites(crop: Crop, count: i32): Sites {
  const sites = changetype<Sites>(allocateZeroed(offsetof<Sites>()));
  sites.count = count;
  sites.cropWidth = crop.width;
  sites.poseBytes = wholeGroups(count) << 4;
  sites.sums = allocateZeroed(sites.poseBytes * POSES);
  return sites;
}

/** forests: 13 addresses, from -90° to 90°. */
function classify(forests: usize, addresses: usize, count: i32, sites: Sites, first: i32): void {
  for (let pose = 0; pose < POSES; pose++) {
    addForest(load<Forest>(forests + pose * 4), addresses, count, sites.sums + pose * sites.poseBytes + (first << 4));
  }
}

/** The paper's PB mode, on one pixel of each `step` × `step`. `step` is 1, 2, 4, 8 or 16. */
export function classifyPixels(forests: usize, crop: Crop, step: i32): Sites {
  const across = crop.width / step;
  const sites = createSites(crop, across * (CROP_HEIGHT / step));
  sites.step = step;
  sites.places = allocate(sites.count * 4);
  const addresses = allocate((crop.width / CELL) * LATTICE_ROWS * 4);
  const period = max(step, CELL);
  let done = 0;
  // Each lattice holds whole groups of sites, since its rows are a multiple of 8.
  for (let top = step >> 1; top < period; top += step) {
    for (let left = step >> 1; left < period; left += step) {
      describeLattice(crop, left % CELL, top % CELL);
      let count = 0;
      for (let y = top; y < CROP_HEIGHT; y += period) {
        for (let x = left; x < crop.width; x += period, count++) {
          store<usize>(addresses + count * 4, crop.site(x / CELL, y / CELL));
          store<i32>(sites.places + (done + count) * 4, (y / step) * across + x / step);
        }
      }
      classify(forests, addresses, count, sites, done);
      done += count;
    }
  }
  return sites;
}

/** The paper's SPB mode. A superpixel's window is the one of the lattice that lies nearest to its centroid. */
export function classifySuperpixels(forests: usize, crop: Crop): Sites {
  const labels = seedsSuperpixels(crop.colour, SUPERPIXELS, SEEDS_LEVELS, SEEDS_ITERATIONS, SEEDS_BINS, SEEDS_PRIOR);
  const centres = superpixelCentres(labels);
  const sites = createSites(crop, labels.count);
  sites.superpixels = labels;
  describeLattice(crop, CELL / 2, CELL / 2);
  const addresses = allocate((labels.count + GROUP) * 4);
  for (let label = 0; label < labels.count; label++) {
    const centre = centres + label * 8;
    store<usize>(addresses + label * 4, crop.site(load<i32>(centre) / CELL, load<i32>(centre, 4) / CELL));
  }
  classify(forests, addresses, labels.count, sites, 0);
  return sites;
}
