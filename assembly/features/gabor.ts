// One scale of the Gabor bank, as magnitudes. Each row is filtered down in 16 bits, then across in 32.
import { allocate, arenaMark, arenaRewind } from '../arena';
import { Plane } from '../image/plane';
import { Bordered } from './bordered';
import { blurTaps, Envelope, GaborTaps, TAP_BYTES, waveTaps } from './gabor-taps';

export const GABOR_ANGLES = 7;

/** Adding 2³⁷ to a float leaves it, divided by 2¹⁴ and rounded, in the low bits: about 256ths of a grey level. */
const TO_FIXED_POINT: f32 = 137438953472;


@inline
function linePitch(image: Bordered): i32 {
  return image.pitch + 32;
}

/** line: the cosine part of row `y` and its border as i16, from column −radius on; `linePitch` later, the sine part. */
@inline
function filterDown(image: Bordered, y: i32, taps: GaborTaps, withSines: bool, line: usize): void {
  const pitch = image.pitch;
  const sines = linePitch(image);
  const count = image.width + 2 * taps.radius;
  let centre = image.row(y) - taps.radius * 2;
  const first = taps.down;
  const last = first + taps.radius * TAP_BYTES;
  for (const end = line + count * 2; line < end; line += 32, centre += 32) {
    let leftCosine = i16x8.mul(v128.load(centre), v128.load(first));
    let rightCosine = i16x8.mul(v128.load(centre, 16), v128.load(first));
    let leftSine = i16x8.splat(0);
    let rightSine = leftSine;
    let above = centre;
    let below = centre;
    let tap = first;
    do {
      tap += TAP_BYTES;
      above -= pitch;
      below += pitch;
      const cosine = v128.load(tap);
      const leftAbove = v128.load(above);
      const leftBelow = v128.load(below);
      const rightAbove = v128.load(above, 16);
      const rightBelow = v128.load(below, 16);
      leftCosine = i16x8.add(leftCosine, i16x8.mul(i16x8.add(leftBelow, leftAbove), cosine));
      rightCosine = i16x8.add(rightCosine, i16x8.mul(i16x8.add(rightBelow, rightAbove), cosine));
      if (withSines) {
        const sine = v128.load(tap, 16);
        leftSine = i16x8.add(leftSine, i16x8.mul(i16x8.sub(leftBelow, leftAbove), sine));
        rightSine = i16x8.add(rightSine, i16x8.mul(i16x8.sub(rightBelow, rightAbove), sine));
      }
    } while (tap < last);
    v128.store(line, leftCosine);
    v128.store(line, rightCosine, 16);
    if (withSines) {
      v128.store(line + sines, leftSine);
      v128.store(line + sines, rightSine, 16);
    }
  }
}


@inline
function addProducts(sum: v128, pixels: v128, taps: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(pixels, taps));
}


@inline
function magnitude(real: v128, imaginary: v128): v128 {
  const x = f32x4.convert_i32x4_s(real);
  const y = f32x4.convert_i32x4_s(imaginary);
  return f32x4.add(f32x4.sqrt(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y))), f32x4.splat(TO_FIXED_POINT));
}


@inline
function interleave(even: v128, odd: v128): v128 {
  return v128.shuffle<i16>(even, i32x4.shl(odd, 16), 0, 9, 2, 11, 4, 13, 6, 15);
}

/** blur: for each eight pixels, four i32 of the even ones, then four of the odd ones; all negated. */
function blurRow(image: Bordered, y: i32, taps: GaborTaps, line: usize, blur: usize): void {
  const radius = taps.radius;
  filterDown(image, y, taps, false, line);
  const first = taps.across;
  const last = first + radius * TAP_BYTES;
  for (const end = line + image.width * 2; line < end; line += 16, blur += 32) {
    let even = i32x4.splat(0);
    let odd = even;
    for (let tap = first, pixels = line; tap <= last; tap += TAP_BYTES, pixels += 4) {
      even = addProducts(even, v128.load(pixels), v128.load(tap));
      odd = addProducts(odd, v128.load(pixels, 2), v128.load(tap));
    }
    v128.store(blur, i32x4.neg(even));
    v128.store(blur, i32x4.neg(odd), 16);
  }
}

/**
 * One row of u16 magnitudes into `target`. The angle mirrored about the vertical shares all four products, and goes to
 * `mirror` unless that is 0. The two flags are constants: a wave along an axis has no sine part on the other.
 * Without sines down, the filter down is the blur's, and `line` must still hold what {@link blurRow} left there.
 */
@inline
function waveRow(
  image: Bordered,
  y: i32,
  taps: GaborTaps,
  sinesDown: bool,
  sinesAcross: bool,
  line: usize,
  blur: usize,
  target: usize,
  mirror: usize,
): void {
  const radius = taps.radius;
  const sines = linePitch(image);
  if (sinesDown) filterDown(image, y, taps, true, line);
  const first = taps.across;
  const last = first + radius * TAP_BYTES;
  for (let x = 0, end = image.width * 2; x < end; x += 16) {
    // Named by the part down, then the part across. A dot product serves every second pixel.
    let evenCosCos = v128.load(blur + x * 2);
    let oddCosCos = v128.load(blur + x * 2, 16);
    let evenCosSin = i32x4.splat(0);
    let oddCosSin = evenCosSin;
    let evenSinCos = evenCosSin;
    let oddSinCos = evenCosSin;
    let evenSinSin = evenCosSin;
    let oddSinSin = evenCosSin;
    let tap = first;
    let pixels = line + x;
    do {
      const cosine = v128.load(tap);
      const sine = sinesAcross ? v128.load(tap, 16) : cosine;
      const evenCos = v128.load(pixels);
      const oddCos = v128.load(pixels, 2);
      evenCosCos = addProducts(evenCosCos, evenCos, cosine);
      oddCosCos = addProducts(oddCosCos, oddCos, cosine);
      if (sinesAcross) {
        evenCosSin = addProducts(evenCosSin, evenCos, sine);
        oddCosSin = addProducts(oddCosSin, oddCos, sine);
      }
      if (sinesDown) {
        const evenSin = v128.load(pixels + sines);
        const oddSin = v128.load(pixels + sines, 2);
        evenSinCos = addProducts(evenSinCos, evenSin, cosine);
        oddSinCos = addProducts(oddSinCos, oddSin, cosine);
        if (sinesAcross) {
          evenSinSin = addProducts(evenSinSin, evenSin, sine);
          oddSinSin = addProducts(oddSinSin, oddSin, sine);
        }
      }
      tap += TAP_BYTES;
      pixels += 4;
    } while (tap <= last);
    const even = magnitude(i32x4.sub(evenCosCos, evenSinSin), i32x4.add(evenSinCos, evenCosSin));
    const odd = magnitude(i32x4.sub(oddCosCos, oddSinSin), i32x4.add(oddSinCos, oddCosSin));
    v128.store(target + x, interleave(even, odd));
    if (mirror) {
      const mirroredEven = magnitude(i32x4.add(evenCosCos, evenSinSin), i32x4.sub(evenSinCos, evenCosSin));
      const mirroredOdd = magnitude(i32x4.add(oddCosCos, oddSinSin), i32x4.sub(oddSinCos, oddCosSin));
      v128.store(mirror + x, interleave(mirroredEven, mirroredOdd));
    }
  }
}

function horizontalRow(image: Bordered, y: i32, taps: GaborTaps, line: usize, blur: usize, target: usize): void {
  waveRow(image, y, taps, false, true, line, blur, target, 0);
}

function verticalRow(image: Bordered, y: i32, taps: GaborTaps, line: usize, blur: usize, target: usize): void {
  waveRow(image, y, taps, true, false, line, blur, target, 0);
}

function obliqueRow(
  image: Bordered,
  y: i32,
  taps: GaborTaps,
  line: usize,
  blur: usize,
  target: usize,
  mirror: usize,
): void {
  waveRow(image, y, taps, true, true, line, blur, target, mirror);
}

/**
 * Magnitudes of the filters with frequency (π/2)/√2^`scale`, for a scale from 0 to 2, at angles 0 to 6π/8.
 * magnitudes: one image of u16 for each angle, one below the other, so twice as wide as `image`.
 */
export function gaborMagnitudes(image: Bordered, scale: i32, magnitudes: Plane): void {
  const mark = arenaMark();
  const envelope = Envelope.create(scale);
  const flat = blurTaps(envelope);
  const horizontal = waveTaps(envelope, 0);
  const shallow = waveTaps(envelope, 1);
  const diagonal = waveTaps(envelope, 2);
  const steep = waveTaps(envelope, 3);
  const vertical = waveTaps(envelope, 4);
  const line = allocate(2 * linePitch(image));
  const blur = allocate(2 * image.pitch);
  const angle = image.height * magnitudes.stride;
  for (let y = 0; y < image.height; y++) {
    const row = magnitudes.row(y);
    blurRow(image, y, flat, line, blur);
    horizontalRow(image, y, horizontal, line, blur, row);
    obliqueRow(image, y, shallow, line, blur, row + angle, 0);
    obliqueRow(image, y, diagonal, line, blur, row + 2 * angle, row + 6 * angle);
    obliqueRow(image, y, steep, line, blur, row + 3 * angle, row + 5 * angle);
    verticalRow(image, y, vertical, line, blur, row + 4 * angle);
  }
  arenaRewind(mark);
}
