import { Window } from '../cascade/window';
import { sumOfFloats } from '../features/lanes';
import { halvePlane } from '../image/octaves';

const THUMBNAIL_BYTES: i32 = 256;

/** Writes the window's picture as 16×16 pixels, unmirrored. It tells apart heads that meet. */
export function takeThumbnail(window: Window, thumbnail: usize): void {
  const small = halvePlane(halvePlane(window.pixels));
  const ahead = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const order = window.side < 0 ? i8x16.sub(i8x16.splat(15), ahead) : ahead;
  for (let at = 0; at < THUMBNAIL_BYTES; at += 16)
    v128.store(thumbnail + at, i8x16.swizzle(v128.load(small.data + at), order));
}


@inline
function total(sums: v128): f64 {
  return f32x4.extract_lane(sumOfFloats(f32x4.convert_i32x4_s(sums)), 0);
}

function covariance(first: usize, second: usize): f64 {
  let products = i32x4.splat(0);
  let firstSums = products;
  let secondSums = products;
  for (let at = 0; at < THUMBNAIL_BYTES; at += 8) {
    const a = v128.load8x8_u(first + at);
    const b = v128.load8x8_u(second + at);
    products = i32x4.add(products, i32x4.dot_i16x8_s(a, b));
    firstSums = i32x4.add(firstSums, i32x4.extadd_pairwise_i16x8_u(a));
    secondSums = i32x4.add(secondSums, i32x4.extadd_pairwise_i16x8_u(b));
  }
  return total(products) - (total(firstSums) * total(secondSums)) / THUMBNAIL_BYTES;
}

/** The correlation of two thumbnails, from -1 to 1. */
export function likeness(first: usize, second: usize): f64 {
  return covariance(first, second) / sqrt(covariance(first, first) * covariance(second, second) + 1);
}
