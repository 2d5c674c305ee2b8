import type { Frame } from '../input/image.js';
import type { Engine, Pointer } from './engine.js';
import { loadPlane, readPlane, type PlaneKernels } from './plane.js';

/** Grey, two Sobel derivatives and 35 Gabor magnitudes. */
export const CHANNELS = 38;

export interface ChannelKernels extends PlaneKernels {
  computeChannels(grey: Pointer): Pointer;
  integralImages(images: Pointer, count: number): Pointer;
  tablePitch(width: number): number;
}

function loadWhole(engine: Engine<ChannelKernels>, frame: Frame): Pointer {
  return loadPlane(engine, frame, { left: 0, top: 0, width: frame.width, height: frame.height, reduction: 1 });
}

/** All channels, one below the other. */
export function readChannels(engine: Engine<ChannelKernels>, frame: Frame): Uint8Array {
  return engine.scratch(() => {
    const channels = engine.kernels.computeChannels(loadWhole(engine, frame));
    return readPlane(engine, channels, frame.width, CHANNELS * frame.height);
  });
}

/** The summed-area table of the frame's grey, and the entries from one of its rows to the next. */
export function readIntegralImage(engine: Engine<ChannelKernels>, frame: Frame): { data: Uint32Array; stride: number } {
  return engine.scratch(() => {
    const table = engine.kernels.integralImages(loadWhole(engine, frame), 1);
    const stride = engine.kernels.tablePitch(frame.width) / 4;
    const data = engine.read('u32', table, stride * (frame.height + 1));
    // The padding holds whatever the last vector of each row picked up.
    for (let end = stride; end <= data.length; end += stride) data.fill(0, end - stride + frame.width + 1, end);
    return { data, stride };
  });
}
