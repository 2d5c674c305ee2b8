import wasm from '#files/papers';
import { UsageError } from '../errors.js';
import { ANYTHING, checkOptions } from '../input/options.js';
import type { WasmSource } from '../wasm/compile.js';
import { Engine } from '../wasm/engine.js';
import type { PatchKernels } from '../wasm/patch-features.js';
import { channelFeatures, type ChannelFeatures, type ChannelKernels } from './channels.js';
import { patchFeatures, type PatchFeatures } from './patches.js';

export type { Image } from '../input/image.js';
export { HOG_LENGTH, HSV_LENGTH, type SuperpixelOptions, type Superpixels } from '../wasm/patch-features.js';
export type { ChannelFeatures, IntegralImage } from './channels.js';
export type { Centres, PatchFeatures } from './patches.js';

export interface FeatureOptions {
  /** Replaces the shipped papers.wasm. */
  wasm?: WasmSource;
}

export interface Features extends ChannelFeatures, PatchFeatures {
  /** Lets go of the WebAssembly memory. */
  dispose(): void;
}

type FeatureEngine = Engine<ChannelKernels & PatchKernels>;

/** The feature kernels of the two papers, on their own. */
export async function createFeatures(options: FeatureOptions = {}): Promise<Features> {
  checkOptions(options, { wasm: ANYTHING });
  let engine: FeatureEngine | undefined = await Engine.load(options.wasm ?? wasm, 'papers.wasm', 'hogWindows');

  function live(): FeatureEngine {
    if (!engine) throw new UsageError('DISPOSED', 'this object was disposed. Create a new one.');
    return engine;
  }

  return {
    ...channelFeatures(live),
    ...patchFeatures(live),
    dispose() {
      engine = undefined;
    },
  };
}
