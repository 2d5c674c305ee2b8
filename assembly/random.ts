import { allocateStruct } from './arena';

const GOLDEN_GAMMA: u64 = 0x9e3779b97f4a7c15;

function mix(value: u64): u64 {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/** SplitMix64 (Steele et al. 2014). */
@unmanaged
export class Random {
  state: u64;

  /** Give each tree or sample its own stream: then a result does not depend on which worker computes it. */
  static create(seed: u32, stream: u32): Random {
    const random = allocateStruct<Random>();
    random.state = mix((((<u64>seed) << 32) | stream) + GOLDEN_GAMMA);
    return random;
  }

  bits(): u64 {
    this.state += GOLDEN_GAMMA;
    return mix(this.state);
  }

  /** A whole number in [0, limit). */
  below(limit: i32): i32 {
    return <i32>(((this.bits() >> 32) * <u64>limit) >> 32);
  }

  uniform(low: f64, high: f64): f64 {
    return low + ((high - low) * <f64>(this.bits() >> 11)) / 9007199254740992.0;
  }

  chance(probability: f64): bool {
    return this.uniform(0, 1) < probability;
  }

  /** Standard normal, by the Box–Muller transform. */
  normal(): f64 {
    return Math.sqrt(-2 * Math.log(1 - this.uniform(0, 1))) * Math.cos(this.uniform(0, 2 * Math.PI));
  }
}
