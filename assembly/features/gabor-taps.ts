// A complex Gabor filter with a round envelope is the product of one filter down and one across.
import { allocate, allocateStruct, allocateZeroed } from '../arena';

/** The envelope's deviation times the wave's frequency. */
const SIGMA: f64 = Math.PI / 2;
/** The envelope's sum down. The most with which grey − 128 filters within 16 bits. */
const DOWN_GAIN: f64 = 255;
const ACROSS_GAIN: f64 = 16384;

/** Bytes of one entry of `down` or `across`: a vector of cosine taps, then one of sine taps. */
export const TAP_BYTES = 32;
/** The angles from 0 to π/2. The others are their mirror images. */
export const WAVES = 5;
/** The waves' entries down for one distance lie side by side. */
export const DISTANCE_BYTES = WAVES * TAP_BYTES;


@unmanaged
export class GaborTaps {
  radius: i32;
  /** This wave's first entry in the envelope's `down`. */
  down: usize;
  /** `radius` + 1 entries from left to right, each with two neighbouring taps in every pair of lanes. */
  across: usize;
}

/** One scale's envelope, which reaches three deviations from its centre. */
@unmanaged
export class Envelope {
  radius: i32;
  frequency: f64;
  /** An f64 for each distance from 0 to `radius`. Both sides sum to 1. */
  weights: usize;
  /** For each distance and wave, an entry with the same tap in every lane. */
  down: usize;

  static create(scale: i32): Envelope {
    const envelope = allocateStruct<Envelope>();
    const variance = <f64>(1 << scale);
    const radius = <i32>nearest(3 * sqrt(variance));
    const weights = allocate((radius + 1) * 8);
    let sum: f64 = 0;
    for (let distance = 0; distance <= radius; distance++) {
      const weight = Math.exp(<f64>(-distance * distance) / (2 * variance));
      store<f64>(weights + distance * 8, weight);
      sum += distance ? 2 * weight : weight;
    }
    for (let at = weights; at <= weights + radius * 8; at += 8) store<f64>(at, load<f64>(at) / sum);
    envelope.radius = radius;
    envelope.frequency = SIGMA / sqrt(variance);
    envelope.weights = weights;
    envelope.down = allocate((radius + 1) * DISTANCE_BYTES);
    return envelope;
  }


  @inline
  weight(distance: i32): f64 {
    return load<f64>(this.weights + distance * 8);
  }
}

function storeAcross(taps: GaborTaps, offset: i32, cosine: i32, sine: i32): void {
  const index = offset + taps.radius;
  const entry = taps.across + (index >> 1) * TAP_BYTES + (index & 1) * 2;
  for (let lane = entry; lane < entry + 16; lane += 4) {
    store<i16>(lane, cosine);
    store<i16>(lane, sine, 16);
  }
}

function storeDown(taps: GaborTaps, distance: i32, cosine: i32, sine: i32): void {
  v128.store(taps.down + distance * DISTANCE_BYTES, i16x8.splat(<i16>cosine));
  v128.store(taps.down + distance * DISTANCE_BYTES, i16x8.splat(<i16>sine), 16);
}

/**
 * Returns the sum of the cosine taps. These taps are coarse, so each passes its rounding error on to the next: the
 * filter then stays true at low frequencies, where images are strongest.
 */
function fillDown(taps: GaborTaps, envelope: Envelope, frequency: f64): i32 {
  let cosines: f64 = 0;
  let sines: f64 = 0;
  for (let distance = taps.radius; distance > 0; distance--) {
    const weight = DOWN_GAIN * envelope.weight(distance);
    const roundedCosines = nearest(cosines);
    const roundedSines = nearest(sines);
    cosines += weight * Math.cos(frequency * distance);
    sines += weight * Math.sin(frequency * distance);
    storeDown(taps, distance, <i32>(nearest(cosines) - roundedCosines), <i32>(nearest(sines) - roundedSines));
  }
  const sum = nearest(2 * cosines + DOWN_GAIN * envelope.weight(0));
  storeDown(taps, 0, <i32>(sum - 2 * nearest(cosines)), 0);
  return <i32>sum;
}

/** The cosine taps add up to `sum`. */
function fillAcross(taps: GaborTaps, envelope: Envelope, frequency: f64, gain: f64, sum: i32): void {
  for (let distance = taps.radius; distance > 0; distance--) {
    const weight = gain * ACROSS_GAIN * envelope.weight(distance);
    const cosine = <i32>nearest(weight * Math.cos(frequency * distance));
    const sine = <i32>nearest(weight * Math.sin(frequency * distance));
    storeAcross(taps, distance, cosine, sine);
    storeAcross(taps, -distance, cosine, -sine);
    sum -= 2 * cosine;
  }
  storeAcross(taps, 0, sum, 0);
}

/**
 * The cosine part of every filter answers a flat image with exp(−σ²/2) of its grey, whatever the rounding, so that
 * subtracting one blurred image cancels it at every angle.
 */
function createTaps(envelope: Envelope, eighths: i32, frequency: f64, gain: f64): GaborTaps {
  const angle = (eighths * Math.PI) / 8;
  const taps = allocateStruct<GaborTaps>();
  taps.radius = envelope.radius;
  taps.down = envelope.down + eighths * TAP_BYTES;
  taps.across = allocateZeroed((taps.radius + 1) * TAP_BYTES);
  const sumAcross = (flatResponse() * DOWN_GAIN * ACROSS_GAIN) / fillDown(taps, envelope, frequency * Math.sin(angle));
  fillAcross(taps, envelope, frequency * Math.cos(angle), gain, <i32>nearest(sumAcross));
  return taps;
}

function flatResponse(): f64 {
  return Math.exp((-SIGMA * SIGMA) / 2);
}

/** The filter whose wave runs at `eighths` × π/8 from the x axis. */
export function waveTaps(envelope: Envelope, eighths: i32): GaborTaps {
  return createTaps(envelope, eighths, envelope.frequency, 1);
}

/** The blur that is subtracted from each filter's real part. Its taps down are the horizontal wave's. */
export function blurTaps(envelope: Envelope): GaborTaps {
  return createTaps(envelope, 0, 0, flatResponse());
}
