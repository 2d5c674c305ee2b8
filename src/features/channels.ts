import { ImageError } from '../errors.js';
import { checkImage, type Frame, type Image } from '../input/image.js';
import { CHANNELS, readChannels, readIntegralImage, type ChannelKernels } from '../wasm/channels.js';
import type { Engine } from '../wasm/engine.js';

export type { ChannelKernels };

/** A summed-area table. `data[y * stride + x]` is the sum of the pixels left of column `x` and above row `y`. */
export interface IntegralImage {
  data: Uint32Array;
  /** The image's width + 1. */
  width: number;
  /** The image's height + 1. */
  height: number;
  stride: number;
}

export interface ChannelFeatures {
  /**
   * The 38 channels of Valle et al. 2016, each a `gray` image of the input's size: grey, the absolute Sobel derivatives
   * along x and y, then Gabor magnitudes. That of scale ν (0 to 4) and angle μπ/8 (0 to 6) is at 3 + 7ν + μ.
   * The image has at least 16 pixels a side, and at most 2²² in all.
   */
  channels(image: Image): Image[];
  /** The summed-area table of an image's grey, such as one of the channels. At most 2²⁴ pixels. */
  integralImage(image: Image): IntegralImage;
}

const MIN_CHANNEL_SIDE = 16;
const MAX_CHANNEL_PIXELS = 2 ** 22;
/** So that a white image's sum fits 32 bits. */
const MAX_INTEGRAL_PIXELS = 2 ** 24;

function checkImageUpTo(image: Image, limit: number, job: string): Frame {
  const frame = checkImage(image);
  if (frame.width * frame.height > limit) {
    const size = `${frame.width}×${frame.height}`;
    throw new ImageError('IMAGE_TOO_LARGE', `${job} takes at most ${limit} pixels, got ${size}. Crop or shrink it.`);
  }
  return frame;
}

export function channelFeatures(engine: () => Engine<ChannelKernels>): ChannelFeatures {
  return {
    channels(image) {
      const frame = checkImageUpTo(image, MAX_CHANNEL_PIXELS, 'channels()');
      const { width, height } = frame;
      if (Math.min(width, height) < MIN_CHANNEL_SIDE) {
        const expected = `at least ${MIN_CHANNEL_SIDE} pixels a side`;
        throw new ImageError('INVALID_IMAGE', `channels() needs ${expected}, got ${width}×${height}.`);
      }
      const all = readChannels(engine(), frame);
      return Array.from({ length: CHANNELS }, (_, index) => {
        const data = all.subarray(index * width * height, (index + 1) * width * height);
        return { data, width, height, format: 'gray' };
      });
    },
    integralImage(image) {
      const frame = checkImageUpTo(image, MAX_INTEGRAL_PIXELS, 'integralImage()');
      return { ...readIntegralImage(engine(), frame), width: frame.width + 1, height: frame.height + 1 };
    },
  };
}
