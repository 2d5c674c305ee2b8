import type { Engine, Pointer } from './engine.js';
import { readHead, writeHead, type HeadKernels, type HeadState } from './head-region.js';
import { readPose, type Pose } from './rotation.js';

export interface TrackingKernels extends HeadKernels {
  smoothHead(smoothed: Pointer, measured: Pointer, seconds: number): void;
  countFrom(rotation: Pointer, neutral: Pointer): void;
  likeness(first: Pointer, second: Pointer): number;
}

type TrackingEngine = Engine<TrackingKernels>;

/** The f64 of a SmoothedHead (assembly/tracking/smoothing.ts). */
const FILTER_LENGTH = 14;

export function startFilter({ pose, place }: HeadState): Float64Array {
  const filter = new Float64Array(FILTER_LENGTH);
  filter.set([...pose.quaternion, place.x, place.y, place.size]);
  return filter;
}

/** Feeds a measurement to `filter`, and returns the smoothed head. */
export function smoothHead(
  engine: TrackingEngine,
  filter: Float64Array,
  { pose, place }: HeadState,
  seconds: number,
): HeadState {
  return engine.scratch(() => {
    const smoothed = engine.write(filter);
    engine.kernels.smoothHead(smoothed, writeHead(engine, place, pose.quaternion), seconds);
    filter.set(engine.view('f64', smoothed, FILTER_LENGTH));
    return readHead(engine, smoothed);
  });
}

export function countFrom(engine: TrackingEngine, pose: Pose, neutral: Pose): Pose {
  return engine.scratch(() => {
    const rotations = engine.write(Float64Array.of(...pose.quaternion, ...neutral.quaternion));
    engine.kernels.countFrom(rotations, rotations + 32);
    return readPose(engine, rotations);
  });
}

/** The correlation of two thumbnails. */
export function likeness(engine: TrackingEngine, first: Uint8Array, second: Uint8Array): number {
  return engine.scratch(() => engine.kernels.likeness(engine.write(first), engine.write(second)));
}
