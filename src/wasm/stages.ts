import type { Model } from '../model/model.js';
import { STEP_OUTPUTS, type StageArrays } from '../model/stages.js';
import type { Engine, Pointer } from './engine.js';
import { writeForest, type ForestKernels } from './forest.js';

export interface StageKernels extends ForestKernels {
  createStage(span: number, passes: number, ranges: number, edges: Pointer, forests: Pointer): Pointer;
  createWindow(): Pointer;
}

/** How a set of features is arranged; see assembly/forest/training/proposals.ts. */
export interface FeatureLayout {
  side: number;
  channels: number;
  grids: number;
  extras: number;
}

export function featureCount({ side, channels, grids }: FeatureLayout): number {
  return Math.ceil((side * side * channels * grids) / 16) * 16 + 16;
}

/** A window's features; the last extra is known only after a stage has stepped. */
export const WINDOW_LAYOUT: FeatureLayout = { side: 16, channels: 10, grids: 2, extras: 3 };
export const STAGE_LAYOUT: FeatureLayout = { ...WINDOW_LAYOUT, extras: 2 };
export const WINDOW_FEATURES = featureCount(WINDOW_LAYOUT);

export function writePointers(engine: Engine, pointers: Pointer[]): Pointer {
  return engine.write(Uint32Array.from(pointers));
}

/** Returns a list of stages. Those from a `model` file are validated. */
export function writeStages(engine: Engine<StageKernels>, stages: StageArrays[], model?: Model): Pointer {
  const bound = model && { features: WINDOW_FEATURES, model };
  const pointers = stages.map(({ span, edges, forests }, index) => {
    // The first stage knows only frontal starts. One that only turns is a last one, and may add an offset of its own.
    const passes = index > 0 && forests[0].shape[2] === STEP_OUTPUTS ? 3 : 1;
    const list = writePointers(
      engine,
      forests.map((forest) => writeForest(engine, forest, bound)),
    );
    return engine.kernels.createStage(
      Math.fround(span),
      passes,
      forests.length,
      engine.write(Float32Array.from(edges)),
      list,
    );
  });
  return writePointers(engine, pointers);
}
