import { Samples, squaredOutputs } from './samples';

/** Subtracts a sample's leaf from its residual. `steps` holds one vector, as wide as a residual, for each leaf. */
@inline
function movedResidual(residual: usize, step: usize): v128 {
  const moved = f32x4.sub(v128.load(residual), v128.load(step));
  v128.store(residual, moved);
  return moved;
}


@inline
function robustPass(samples: Samples, steps: usize, knee: f32, wide: bool): void {
  const bytes: usize = wide ? 32 : 16;
  const inverseKnee: f32 = 1 / (knee * knee);
  let residual = samples.residuals;
  let gradient = samples.gradients;
  for (let node = samples.nodes, end = node + samples.count; node < end; node++, residual += bytes, gradient += bytes) {
    const step = steps + <usize>load<u8>(node) * bytes;
    const low = movedResidual(residual, step);
    const high = wide ? movedResidual(residual + 16, step + 16) : low;
    const squares = squaredOutputs(low, high, wide);
    const weight = f32x4.splat(f32x4.extract_lane(high, 3) / (1 + squares * inverseKnee));
    if (wide) v128.store(gradient, f32x4.mul(low, weight));
    v128.store(gradient + bytes - 16, f32x4.mul(f32x4.replace_lane(high, 3, 1), weight));
  }
}

/**
 * Applies a tree and takes the Cauchy loss's gradients. A sample's pull fades beyond `knee`, so hopeless samples cost
 * the others nothing; under the pseudo-Huber loss they keep pulling.
 */
export function applyRobust(samples: Samples, steps: usize, knee: f32): void {
  if (samples.vectorBytes == 32) robustPass(samples, steps, knee, true);
  else robustPass(samples, steps, knee, false);
}

/** Within 2% of eˣ up to x = 3, which is all that a gradient needs, and far cheaper. */
@inline
function roughExp(x: f32): f32 {
  let power: f32 = 1 + min<f32>(x, 24) / 256;
  for (let squaring = 0; squaring < 8; squaring++) power *= power;
  return power;
}

/** Applies a tree and takes the logistic loss's gradients (Friedman et al. 2000). */
export function applyLogistic(samples: Samples, steps: usize): void {
  for (let sample = 0; sample < samples.count; sample++) {
    const step = steps + <usize>load<u8>(samples.nodes + sample) * 16;
    const residual = movedResidual(samples.residuals + sample * 16, step);
    const weight = f32x4.extract_lane(residual, 3);
    const score = -f32x4.extract_lane(residual, 0);
    const unlikely: f32 = 1 / (1 + roughExp(abs(score)));
    const error = score * weight > 0 ? unlikely : 1 - unlikely;
    v128.store(samples.gradients + sample * 16, f32x4(weight * error, 0, 0, abs(weight) * unlikely * (1 - unlikely)));
  }
}
