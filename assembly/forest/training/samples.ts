import { allocateStruct, allocateZeroed } from '../../arena';
import { sumOfFloats } from '../../features/lanes';

/** Training samples, stored so that one feature of many samples is read in one sweep. */
@unmanaged
export class Samples {
  count: i32;
  features: i32;
  /** Bytes [feature][sample], `pitch` apart. */
  columns: usize;
  pitch: usize;
  /** Bytes in a sample's residual or gradient: four or eight f32, the outputs first and the weight last. */
  vectorBytes: i32;
  /** Target minus prediction. In a two-class problem the weight's sign is the class, and this is minus the log-odds. */
  residuals: usize;
  /** The loss's negative gradient, with its curvature as the weight. */
  gradients: usize;
  /** One byte a sample: its node or leaf in the current tree. */
  nodes: usize;


  @inline
  column(feature: i32): usize {
    return this.columns + this.pitch * <usize>feature;
  }
}

/** `features` is a multiple of 16. */
export function createSamples(capacity: i32, features: i32, outputs: i32): Samples {
  const samples = allocateStruct<Samples>();
  samples.count = 0;
  samples.features = features;
  // An odd number of cache lines, so that columns do not compete for the same cache sets.
  samples.pitch = ((capacity + 127) & ~63) | 64;
  samples.columns = allocateZeroed(samples.pitch * features);
  samples.vectorBytes = outputs < 4 ? 16 : 32;
  samples.residuals = allocateZeroed(samples.pitch * samples.vectorBytes);
  samples.gradients = allocateZeroed(samples.pitch * samples.vectorBytes);
  samples.nodes = allocateZeroed(samples.pitch);
  return samples;
}

const blocks = memory.data(512, 16);

/** One of the four rounds of a 16×16 byte transposition. */
@inline
function interleave(source: usize, sourcePitch: usize, target: usize, targetPitch: usize): void {
  for (let row: usize = 0; row < 8; row++) {
    const a = v128.load(source + sourcePitch * row);
    const b = v128.load(source + sourcePitch * (row + 8));
    const to = target + targetPitch * row * 2;
    v128.store(to, i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(to + targetPitch, i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31));
  }
}

/**
 * rows: bytes [sample][feature], with room for `count` rounded up to 16 samples. targets: eight f32 a sample, the
 * outputs first and the weight last.
 */
export function appendSamples(samples: Samples, rows: usize, targets: usize, count: i32): void {
  const features = samples.features;
  for (let feature = 0; feature < features; feature += 16) {
    for (let sample = 0; sample < count; sample += 16) {
      interleave(rows + sample * features + feature, features, blocks, 16);
      interleave(blocks, 16, blocks + 256, 16);
      interleave(blocks + 256, 16, blocks, 16);
      interleave(blocks, 16, samples.column(feature) + samples.count + sample, samples.pitch);
    }
  }
  const bytes = samples.vectorBytes;
  for (let sample = 0; sample < count; sample++, targets += 32) {
    const residual = samples.residuals + bytes * (samples.count + sample);
    memory.copy(residual, targets, bytes - 4);
    store<f32>(residual + bytes - 4, load<f32>(targets, 28));
  }
  samples.count += count;
}

/** Adds a sample's gradient, of one or two vectors, to a sum. */
@inline
export function accumulate(sum: usize, low: v128, high: v128, wide: bool): void {
  v128.store(sum, f32x4.add(v128.load(sum), low));
  if (wide) v128.store(sum, f32x4.add(v128.load(sum, 16), high), 16);
}

/** The squared length of a residual or gradient, without its weight. */
@inline
export function squaredOutputs(low: v128, high: v128, wide: bool): f32 {
  const last = f32x4.replace_lane(wide ? high : low, 3, 0);
  const squares = f32x4.mul(last, last);
  return f32x4.extract_lane(sumOfFloats(wide ? f32x4.add(squares, f32x4.mul(low, low)) : squares), 0);
}
