import { Plane } from '../image/plane';
import { Bordered } from './bordered';

/** |first + 2 × middle + last| as eight bytes, capped at 255. */
@inline
function storeEdges(target: usize, first: v128, middle: v128, last: v128): void {
  const strength = i16x8.abs(i16x8.add(i16x8.add(first, last), i16x8.add(middle, middle)));
  v128.store64_lane(target, i8x16.narrow_i16x8_u(strength, strength), 0);
}

/** The absolute 3×3 Sobel derivatives along x and along y, one image below the other from `firstRow` of `target`. */
export function sobel(image: Bordered, target: Plane, firstRow: i32): void {
  const pitch = image.pitch;
  const width = image.width;
  for (let y = 0; y < image.height; y++) {
    const alongX = target.row(firstRow + y);
    const alongY = target.row(firstRow + image.height + y);
    for (let x = 0, left = image.row(y) - 2; x < width; x += 8, left += 16) {
      const above = left - pitch;
      const below = left + pitch;
      const falling = i16x8.sub(v128.load(below, 4), v128.load(above));
      const rising = i16x8.sub(v128.load(above, 4), v128.load(below));
      storeEdges(alongX + x, falling, i16x8.sub(v128.load(left, 4), v128.load(left)), rising);
      storeEdges(alongY + x, falling, i16x8.sub(v128.load(below, 2), v128.load(above, 2)), i16x8.neg(rising));
    }
  }
}
