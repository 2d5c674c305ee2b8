// What cameras and scenes do to a picture, for training samples. Each works in place.
import { Plane } from '../../image/plane';
import { Random } from '../../random';


@inline
function clampTo(value: f64, size: i32): i32 {
  return <i32>min(max(value + <f64>size / 2, 0), <f64>size);
}

/**
 * Covers a rectangle, given from the plane's centre, with a piece of `texture`, or with one grey if that is null.
 * A texture is read along its top, where a head tile shows background and hair.
 */
export function cover(
  plane: Plane,
  left: f64,
  top: f64,
  right: f64,
  bottom: f64,
  texture: Plane | null,
  grey: i32,
): void {
  const first = clampTo(left, plane.width);
  const end = clampTo(right, plane.width);
  for (let y = clampTo(top, plane.height), endRow = clampTo(bottom, plane.height); y < endRow; y++) {
    if (texture == null) {
      if (end > first) memory.fill(plane.row(y) + first, <u8>grey, end - first);
      continue;
    }
    const band = max(texture.height / 4, 1);
    const phase = y % (2 * band);
    const source = texture.row(phase < band ? phase : 2 * band - 1 - phase);
    for (let x = first; x < end; x += texture.width) memory.copy(plane.row(y) + x, source, min(texture.width, end - x));
  }
}

export function coverOutside(plane: Plane, left: f64, top: f64, right: f64, bottom: f64, texture: Plane | null): void {
  const far: f64 = plane.width + plane.height;
  cover(plane, -far, -far, far, top, texture, 0);
  cover(plane, -far, bottom, far, far, texture, 0);
  cover(plane, -far, top, left, bottom, texture, 0);
  cover(plane, right, top, far, bottom, texture, 0);
}

/** Repeats a rectangle's border outwards, as the detector does with an image's. */
export function smearOutside(plane: Plane, left: f64, top: f64, right: f64, bottom: f64): void {
  const first = clampTo(left + 1, plane.width);
  const end = clampTo(right, plane.width);
  const firstRow = clampTo(top + 1, plane.height);
  const endRow = clampTo(bottom, plane.height);
  if (first >= end || firstRow >= endRow) return;
  for (let y = 0; y < plane.height; y++) {
    const row = plane.row(y);
    if (y < firstRow || y >= endRow) memory.copy(row, plane.row(y < firstRow ? firstRow : endRow - 1), plane.width);
    memory.fill(row, load<u8>(row + first), first);
    memory.fill(row + end, load<u8>(row + end - 1), plane.width - end);
  }
}

/** Averages each pixel with its right and lower neighbours, which moves the picture half a pixel up and left. */
export function blur(plane: Plane): void {
  const stride = plane.stride;
  for (let at = plane.data, end = plane.row(plane.height - 1) - 16; at < end; at += 16) {
    const upper = i8x16.avgr_u(v128.load(at), v128.load(at, 1));
    v128.store(at, i8x16.avgr_u(upper, i8x16.avgr_u(v128.load(at + stride), v128.load(at + stride, 1))));
  }
}

/** grey: i16, in 128ths of a level. */
@inline
function exposeEight(grey: v128, bend: v128, gain: v128, lift: v128, noise: v128): v128 {
  const midtones = i16x8.q15mulr_sat_s(grey, i16x8.sub(i16x8.splat(32767), grey));
  const bent = i16x8.add_sat_s(grey, i16x8.q15mulr_sat_s(midtones, bend));
  const exposed = i16x8.add(i16x8.add(i16x8.q15mulr_sat_s(bent, gain), lift), noise);
  return i16x8.shr_s(exposed, 5);
}

/**
 * Bends the midtones by `bend` (-1 to 1), multiplies by `gain` (below 2) which changes by `slope` across the plane,
 * adds `lift` levels of haze, and adds noise with a standard deviation of `noise` levels (below 25).
 */
export function expose(plane: Plane, bend: f64, gain: f64, slope: f64, lift: f64, noise: f64, random: Random): void {
  const bends = i16x8.splat(<i16>(bend * 32767));
  const lifts = i16x8.splat(<i16>(lift * 32 + 16));
  // The sum of two uniform signed bytes has a standard deviation of 104.5.
  const amplitudes = i16x8.splat(<i16>((noise * 32 * 256) / 104.5));
  // Whole steps, so the slope fades on planes thousands of pixels wide.
  const gainStep = <i16>((slope * gain * 8192) / plane.stride);
  const firstGains = i16x8.add(
    i16x8.splat(<i16>(gain * 8192 - (<f64>gainStep * plane.stride) / 2)),
    i16x8.mul(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(gainStep)),
  );
  const gainSteps = i16x8.splat(gainStep * 8);
  let bits = i64x2(random.bits() | 1, random.bits() | 1);
  for (let y = 0; y < plane.height; y++) {
    let gains = firstGains;
    for (let at = plane.row(y), end = at + plane.stride; at < end; at += 8, gains = i16x8.add(gains, gainSteps)) {
      bits = v128.xor(bits, i64x2.shl(bits, 13));
      bits = v128.xor(bits, i64x2.shr_u(bits, 7));
      bits = v128.xor(bits, i64x2.shl(bits, 17));
      const noises = i16x8.q15mulr_sat_s(i16x8.shl(i16x8.extadd_pairwise_i8x16_s(bits), 7), amplitudes);
      const grey = exposeEight(i16x8.shl(v128.load8x8_u(at), 7), bends, gains, lifts, noises);
      v128.store64_lane(at, i8x16.narrow_i16x8_u(grey, grey), 0);
    }
  }
}

export function exposeAtRandom(plane: Plane, random: Random): void {
  const dim = random.chance(0.15);
  const gain = dim ? random.uniform(0.15, 0.45) : random.uniform(0.65, 1.3);
  const lift = random.chance(0.15) ? random.uniform(0, 60) : 0;
  const noise = dim || random.chance(0.25) ? random.uniform(0, 4) : 0;
  expose(plane, random.uniform(-0.8, 0.8), gain, random.uniform(-0.7, 0.7), lift, noise, random);
}
