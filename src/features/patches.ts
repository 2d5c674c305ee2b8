import { ImageError, UsageError } from '../errors.js';
import { checkImage, type Frame, type Image } from '../input/image.js';
import { checkOptions, describeValue, integerFrom, type Rules } from '../input/options.js';
import type { Engine } from '../wasm/engine.js';
import { computeHog, computeHsv, computeSuperpixels } from '../wasm/patch-features.js';
import type { PatchKernels, SuperpixelOptions, Superpixels } from '../wasm/patch-features.js';

/** x and y of each window's centre pixel, in turn: `[x0, y0, x1, y1, …]`. */
export type Centres = ArrayLike<number>;

export interface PatchFeatures {
  /** 1,764 bytes for the 64×64 window around each centre. */
  hog(image: Image, centres: Centres): Uint8Array;
  /** 32 counts each of hue, saturation and value for the 16×16 window around each centre. */
  hsvHistograms(image: Image, centres: Centres): Uint16Array;
  /** SEEDS superpixels. */
  superpixels(image: Image, options?: SuperpixelOptions): Superpixels;
}

/** SEEDS keeps a block's pixel count in 24 bits. */
const MAX_PIXELS = 16_000_000;
const MAX_WINDOWS = 500_000;

const SUPERPIXEL_RULES: Rules<SuperpixelOptions> = {
  count: integerFrom(1, 65_535),
  levels: integerFrom(1, 8),
  iterations: integerFrom(0, 100),
  bins: integerFrom(2, 6),
  prior: integerFrom(0, 5),
};

function checkFrame(image: Image): Frame {
  const frame = checkImage(image);
  if (frame.width * frame.height > MAX_PIXELS) {
    const size = `${frame.width}×${frame.height}`;
    throw new ImageError('IMAGE_TOO_LARGE', `a ${size} image is past this feature's limit of ${MAX_PIXELS} pixels.`);
  }
  return frame;
}

function checkCentres(centres: Centres, { width, height }: Frame): Int32Array {
  const refuse = (fault: string): never => {
    throw new UsageError('INVALID_OPTION', `centres ${fault}.`);
  };
  if (!Array.isArray(centres) && !ArrayBuffer.isView(centres))
    refuse(`must be an array, got ${describeValue(centres)}`);
  if (centres.length % 2 !== 0) refuse(`must hold x and y in turn, got ${centres.length} values`);
  if (centres.length > 2 * MAX_WINDOWS) refuse(`is past the limit of ${MAX_WINDOWS} windows a call`);
  for (let index = 0; index < centres.length; index++) {
    const value = centres[index];
    if (!Number.isInteger(value) || value < 0 || value >= (index % 2 ? height : width)) {
      refuse(`must be whole pixels of the ${width}×${height} image, got ${describeValue(value)} at index ${index}`);
    }
  }
  return new Int32Array(centres);
}

export function patchFeatures(engine: () => Engine<PatchKernels>): PatchFeatures {
  return {
    hog(image, centres) {
      const frame = checkFrame(image);
      return computeHog(engine(), frame, checkCentres(centres, frame));
    },
    hsvHistograms(image, centres) {
      const frame = checkFrame(image);
      return computeHsv(engine(), frame, checkCentres(centres, frame));
    },
    superpixels(image, options = {}) {
      checkOptions(options, SUPERPIXEL_RULES);
      return computeSuperpixels(engine(), checkFrame(image), options);
    },
  };
}
