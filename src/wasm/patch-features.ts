import type { Frame } from '../input/image.js';
import { loadColour, type ColourKernels } from './colour.js';
import type { Engine, Pointer } from './engine.js';
import { loadPlane, type PlaneKernels } from './plane.js';

export interface PatchKernels extends ColourKernels, PlaneKernels {
  hogWindows(grey: Pointer, centres: Pointer, count: number, target: Pointer): void;
  hsvBins(colour: Pointer): Pointer;
  hsvWindows(bins: Pointer, centres: Pointer, count: number, target: Pointer): void;
  seedsSuperpixels(
    colour: Pointer,
    count: number,
    levels: number,
    iterations: number,
    bins: number,
    prior: number,
  ): Pointer;
  packLabels(labels: Pointer, target: Pointer): number;
  superpixelCentres(labels: Pointer): Pointer;
}

export const HOG_LENGTH = 1764;
export const HSV_LENGTH = 96;

export interface SuperpixelOptions {
  /** The most superpixels to make: the starting grid has this many cells, or a few less. Default 600. */
  count?: number;
  /** Block sizes, each half the last, counting the superpixels' own. Default 4. */
  levels?: number;
  /** Rounds of pixel updates. Default 4. */
  iterations?: number;
  /** Histogram bins for each of red, green and blue. Default 5. */
  bins?: number;
  /** The power of the boundary prior: higher is smoother. Default 2. */
  prior?: number;
}

export interface Superpixels {
  count: number;
  /** Each pixel's superpixel, from 0 to `count` - 1, row by row. */
  labels: Uint16Array;
  /** x and y of each superpixel's centroid, in turn. */
  centres: Int32Array;
}

export function computeHog(engine: Engine<PatchKernels>, frame: Frame, centres: Int32Array): Uint8Array {
  return engine.scratch(() => {
    const count = centres.length / 2;
    const grey = loadPlane(engine, frame, { ...frame, left: 0, top: 0, reduction: 1 });
    const target = engine.allocate(count * HOG_LENGTH);
    engine.kernels.hogWindows(grey, engine.write(centres), count, target);
    return engine.read('u8', target, count * HOG_LENGTH);
  });
}

export function computeHsv(engine: Engine<PatchKernels>, frame: Frame, centres: Int32Array): Uint16Array {
  return engine.scratch(() => {
    const count = centres.length / 2;
    const bins = engine.kernels.hsvBins(loadColour(engine, frame));
    const target = engine.allocate(count * HSV_LENGTH * 2);
    engine.kernels.hsvWindows(bins, engine.write(centres), count, target);
    return engine.read('u16', target, count * HSV_LENGTH);
  });
}

export function computeSuperpixels(
  engine: Engine<PatchKernels>,
  frame: Frame,
  options: SuperpixelOptions,
): Superpixels {
  const { count: wanted = 600, levels = 4, iterations = 4, bins = 5, prior = 2 } = options;
  return engine.scratch(() => {
    const { kernels } = engine;
    const labels = kernels.seedsSuperpixels(loadColour(engine, frame), wanted, levels, iterations, bins, prior);
    const pixels = frame.width * frame.height;
    const packed = engine.allocate(pixels * 2);
    const count = kernels.packLabels(labels, packed);
    const centres = engine.read('i32', kernels.superpixelCentres(labels), count * 2);
    return { count, labels: engine.read('u16', packed, pixels), centres };
  });
}
