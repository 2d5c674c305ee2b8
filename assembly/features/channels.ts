// The channels of Valle et al. 2016, section 2.1: grey, two Sobel derivatives and 35 Gabor magnitudes.
import { arenaMark, arenaRewind } from '../arena';
import { createPlane, Plane } from '../image/plane';
import { addBorder } from './bordered';
import { GABOR_ANGLES, gaborMagnitudes } from './gabor';
import { allocateTables, integralImage, tablePitch } from './integral';
import { doubleSize, halfSize } from './octave';
import { sobel } from './sobel';
import { stretchToBytes } from './stretch';

const FIRST_GABOR = 3;
const SCALES = 5;
/** Two scales make an octave: from this one on, the filters of two scales before run on the image at half size. */
const FIRST_COARSE_SCALE = 2;
export const CHANNELS = FIRST_GABOR + SCALES * GABOR_ANGLES;

/** All channels of an image of at least 16×16 pixels, one below the other. */
export function computeChannels(grey: Plane): Plane {
  const height = grey.height;
  const channels = createPlane(grey.width, CHANNELS * height);
  const mark = arenaMark();
  const fine = addBorder(grey);
  memory.copy(channels.data, grey.data, grey.stride * height);
  sobel(fine, channels, height);

  let row = FIRST_GABOR * height;
  let magnitudes = createPlane(2 * grey.width, GABOR_ANGLES * height);
  for (let scale = 0; scale < FIRST_COARSE_SCALE; scale++) {
    gaborMagnitudes(fine, scale, magnitudes);
    for (let angle = 0; angle < GABOR_ANGLES; angle++, row += height) {
      stretchToBytes(magnitudes, angle * height, height, channels, row);
    }
  }
  arenaRewind(mark);

  const half = halfSize(grey);
  const coarse = addBorder(half);
  magnitudes = createPlane(2 * half.width, GABOR_ANGLES * half.height);
  for (let scale = FIRST_COARSE_SCALE; scale < SCALES; scale++) {
    gaborMagnitudes(coarse, scale - FIRST_COARSE_SCALE, magnitudes);
    for (let angle = 0; angle < GABOR_ANGLES; angle++, row += height) {
      stretchToBytes(magnitudes, angle * half.height, half.height, half, 0);
      doubleSize(half, channels, row, height);
    }
  }
  arenaRewind(mark);
  return channels;
}

/** The summed-area tables of `count` images that lie one below the other, likewise one after another. */
export function integralImages(images: Plane, count: i32): usize {
  const height = images.height / count;
  const tables = allocateTables(images.width, height, count);
  const tableBytes = tablePitch(images.width) * (height + 1);
  for (let index = 0; index < count; index++)
    integralImage(images, index * height, height, tables + index * tableBytes);
  return tables;
}
