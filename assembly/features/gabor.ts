// One scale of the Gabor bank, as magnitudes. Each row is filtered down in 16 bits, then across in 32.
import { allocate, arenaMark, arenaRewind } from '../arena';
import { Plane } from '../image/plane';
import { Bordered } from './bordered';
import { blurTaps, DISTANCE_BYTES, Envelope, GaborTaps, TAP_BYTES, WAVES, waveTaps } from './gabor-taps';

export const GABOR_ANGLES = 7;

/** Adding 2³⁷ to a float leaves it, divided by 2¹⁴ and rounded, in the low bits: about 256ths of a grey level. */
const TO_FIXED_POINT: f32 = 137438953472;


@inline
function linePitch(image: Bordered): i32 {
  return image.pitch + 32;
}


@inline
function addScaled(sum: v128, pixels: v128, taps: v128): v128 {
  return i16x8.add(sum, i16x8.mul(pixels, taps));
}

/**
 * Filters row `y` and its border down for all waves at once, as they share each sum and difference of two rows.
 * lines: for each wave, the cosine part as i16 from column −radius on, then the sine part; all `linePitch` apart.
 */
function filterDown(image: Bordered, y: i32, envelope: Envelope, lines: usize): void {
  const pitch = image.pitch;
  const part = linePitch(image);
  const first = envelope.down;
  const last = first + envelope.radius * DISTANCE_BYTES;
  let centre = image.row(y) - envelope.radius * 2;
  for (const end = lines + (image.width + 2 * envelope.radius) * 2; lines < end; lines += 16, centre += 16) {
    const middle = v128.load(centre);
    let cosine0 = i16x8.mul(middle, v128.load(first));
    let cosine1 = i16x8.mul(middle, v128.load(first, TAP_BYTES));
    let cosine2 = i16x8.mul(middle, v128.load(first, 2 * TAP_BYTES));
    let cosine3 = i16x8.mul(middle, v128.load(first, 3 * TAP_BYTES));
    let cosine4 = i16x8.mul(middle, v128.load(first, 4 * TAP_BYTES));
    let sine1 = i16x8.splat(0);
    let sine2 = sine1;
    let sine3 = sine1;
    let sine4 = sine1;
    let reach = 0;
    let tap = first;
    do {
      tap += DISTANCE_BYTES;
      reach += pitch;
      const above = v128.load(centre - reach);
      const below = v128.load(centre + reach);
      const sum = i16x8.add(below, above);
      const difference = i16x8.sub(below, above);
      cosine0 = addScaled(cosine0, sum, v128.load(tap));
      cosine1 = addScaled(cosine1, sum, v128.load(tap, TAP_BYTES));
      cosine2 = addScaled(cosine2, sum, v128.load(tap, 2 * TAP_BYTES));
      cosine3 = addScaled(cosine3, sum, v128.load(tap, 3 * TAP_BYTES));
      cosine4 = addScaled(cosine4, sum, v128.load(tap, 4 * TAP_BYTES));
      sine1 = addScaled(sine1, difference, v128.load(tap, TAP_BYTES + 16));
      sine2 = addScaled(sine2, difference, v128.load(tap, 2 * TAP_BYTES + 16));
      sine3 = addScaled(sine3, difference, v128.load(tap, 3 * TAP_BYTES + 16));
      sine4 = addScaled(sine4, difference, v128.load(tap, 4 * TAP_BYTES + 16));
    } while (tap < last);
    v128.store(lines, cosine0);
    storeParts(lines + 2 * part, part, cosine1, sine1);
    storeParts(lines + 4 * part, part, cosine2, sine2);
    storeParts(lines + 6 * part, part, cosine3, sine3);
    storeParts(lines + 8 * part, part, cosine4, sine4);
  }
}


@inline
function storeParts(line: usize, pitch: i32, cosine: v128, sine: v128): void {
  v128.store(line, cosine);
  v128.store(line + pitch, sine);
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
function blurRow(image: Bordered, taps: GaborTaps, line: usize, blur: usize): void {
  const radius = taps.radius;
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
 */
@inline
function waveRow(
  image: Bordered,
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

function horizontalRow(image: Bordered, taps: GaborTaps, line: usize, blur: usize, target: usize): void {
  waveRow(image, taps, false, true, line, blur, target, 0);
}

function verticalRow(image: Bordered, taps: GaborTaps, line: usize, blur: usize, target: usize): void {
  waveRow(image, taps, true, false, line, blur, target, 0);
}

function obliqueRow(image: Bordered, taps: GaborTaps, line: usize, blur: usize, target: usize, mirror: usize): void {
  waveRow(image, taps, true, true, line, blur, target, mirror);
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
  const wave = 2 * linePitch(image);
  const lines = allocate(WAVES * wave);
  const blur = allocate(2 * image.pitch);
  const angle = image.height * magnitudes.stride;
  for (let y = 0; y < image.height; y++) {
    const row = magnitudes.row(y);
    filterDown(image, y, envelope, lines);
    blurRow(image, flat, lines, blur);
    horizontalRow(image, horizontal, lines, blur, row);
    obliqueRow(image, shallow, lines + wave, blur, row + angle, 0);
    obliqueRow(image, diagonal, lines + 2 * wave, blur, row + 2 * angle, row + 6 * angle);
    obliqueRow(image, steep, lines + 3 * wave, blur, row + 3 * angle, row + 5 * angle);
    verticalRow(image, vertical, lines + 4 * wave, blur, row + 4 * angle);
  }
  arenaRewind(mark);
}
