// A tree's training patches (Valle et al. 2016, section 2.1). A face's summed-area tables take 2 MB, so each patch is
// kept as the rounded means of a pool of random rectangles, and the tree's tests are pairs from that pool.
import { allocate, allocateStruct, arenaMark, arenaRewind } from '../../arena';
import { CHANNELS, computeChannels } from '../../features/channels';
import { allocateTables, integralImage, rectangleSum } from '../../features/integral';
import { Plane } from '../../image/plane';
import { Random } from '../../random';
import {
  CLASS_STEP,
  CLASSES,
  CROP_HEIGHT,
  CROP_WIDTH,
  MAX_RECTANGLE_SIDE,
  MAX_YAW,
  PATCH_SIDE,
  TABLE_PITCH,
  tableOffset,
} from '../geometry';

/** Rectangles for each channel: a cache line of means, and 2,016 pairs. */
export const POOL = 64;
const MEAN_BITS = 22;


@unmanaged
export class Samples {
  random: Random;
  patchesPerFace: i32;
  capacity: i32;
  count: i32;
  /** CHANNELS × POOL rectangles of four bytes: x, y, width, height. */
  rectangles: usize;
  /** CHANNELS × capacity × POOL bytes. */
  means: usize;
  /** An f32 for each patch. */
  yaws: usize;


  @inline
  meansOf(channel: i32, patch: i32): usize {
    return this.means + <usize>(channel * this.capacity + patch) * POOL;
  }


  @inline
  rectangle(channel: i32, index: i32): usize {
    return this.rectangles + (channel * POOL + index) * 4;
  }


  @inline
  yaw(patch: i32): f32 {
    return load<f32>(this.yaws + patch * 4);
  }
}

/** Symmetric about frontal. Beyond ±90° it is the outermost class. */
export function classOf(yaw: f32): i32 {
  return min(max(<i32>nearest(yaw / <f32>CLASS_STEP) + (CLASSES >> 1), 0), CLASSES - 1);
}

export function createPatchSamples(seed: u32, tree: u32, faces: i32, patchesPerFace: i32): Samples {
  const random = Random.create(seed, tree);
  const samples = allocateStruct<Samples>();
  samples.random = random;
  samples.patchesPerFace = patchesPerFace;
  samples.capacity = faces * patchesPerFace;
  samples.count = 0;
  samples.rectangles = allocate(CHANNELS * POOL * 4);
  samples.means = allocate(<usize>samples.capacity * CHANNELS * POOL);
  samples.yaws = allocate(samples.capacity * 4);
  for (let index = 0; index < CHANNELS * POOL; index++) {
    for (let axis = 0; axis < 2; axis++) {
      const side = 1 + random.below(MAX_RECTANGLE_SIDE);
      store<u8>(samples.rectangles + index * 4 + axis, random.below(PATCH_SIDE - side + 1));
      store<u8>(samples.rectangles + index * 4 + axis, side, 2);
    }
  }
  return samples;
}

/** corners: the address in the channel's table of each of the face's patches. */
function measureRectangles(samples: Samples, channel: i32, corners: usize): void {
  const end = corners + samples.patchesPerFace * 4;
  for (let index = 0; index < POOL; index++) {
    const rectangle = samples.rectangle(channel, index);
    const offset = tableOffset(load<u8>(rectangle), load<u8>(rectangle, 1));
    const width = <i32>load<u8>(rectangle, 2);
    const height = <i32>load<u8>(rectangle, 3);
    const reciprocal = (1 << MEAN_BITS) / (width * height);
    let mean = samples.meansOf(channel, samples.count) + index;
    for (let corner = corners; corner < end; corner += 4, mean += POOL) {
      const sum = rectangleSum(load<u32>(corner) + offset, width * 4, height * TABLE_PITCH);
      store<u8>(mean, (sum * reciprocal + (1 << (MEAN_BITS - 1))) >> MEAN_BITS);
    }
  }
}

/** Adds patches at random places of a 105×125 crop. */
export function addPatches(samples: Samples, crop: Plane, yaw: f32): void {
  const mark = arenaMark();
  const table = allocateTables(CROP_WIDTH, CROP_HEIGHT, 1);
  const corners = allocate(samples.patchesPerFace * 4);
  for (let patch = 0; patch < samples.patchesPerFace; patch++) {
    const x = samples.random.below(CROP_WIDTH - PATCH_SIDE + 1);
    const y = samples.random.below(CROP_HEIGHT - PATCH_SIDE + 1);
    store<u32>(corners + patch * 4, <u32>table + tableOffset(x, y));
    store<f32>(samples.yaws + (samples.count + patch) * 4, min<f32>(max<f32>(yaw, <f32>-MAX_YAW), <f32>MAX_YAW));
  }
  const channels = computeChannels(crop);
  for (let channel = 0; channel < CHANNELS; channel++) {
    integralImage(channels, channel * CROP_HEIGHT, CROP_HEIGHT, table);
    measureRectangles(samples, channel, corners);
  }
  samples.count += samples.patchesPerFace;
  arenaRewind(mark);
}

/** Moves a random `chosen` of `count` i32 to the front. */
export function shuffleFront(values: usize, count: i32, chosen: i32, random: Random): void {
  for (let index = 0; index < chosen; index++) {
    swap(values + index * 4, values + (index + random.below(count - index)) * 4);
  }
}


@inline
export function swap(first: usize, second: usize): void {
  const value = load<i32>(first);
  store<i32>(first, load<i32>(second));
  store<i32>(second, value);
}
