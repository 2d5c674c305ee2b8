// To half size and back, for the coarse Gabor scales.
import { allocate, arenaMark, arenaRewind } from '../arena';
import { halveRows } from '../image/grey';
import { createPlane, Plane } from '../image/plane';

/** Means of 2×2 pixels. An odd last row or column counts twice. */
export function halfSize(source: Plane): Plane {
  const lastColumn = source.width - 1;
  const half = createPlane((source.width + 1) >> 1, (source.height + 1) >> 1);
  for (let y = 0; y < half.height; y++) {
    const upper = source.row(2 * y);
    const lower = source.row(min(2 * y + 1, source.height - 1));
    halveRows(upper, lower, half.width, half.row(y));
    if (source.width & 1) {
      const sum = <i32>load<u8>(upper + lastColumn) + <i32>load<u8>(lower + lastColumn);
      store<u8>(half.row(y) + half.width - 1, (sum + 1) >> 1);
    }
  }
  return half;
}

/** Three parts of `near` to one of `far`, rounded up. */
@inline
function quarterWay(near: v128, far: v128): v128 {
  return i8x16.avgr_u(near, i8x16.avgr_u(near, far));
}

/** Enlarges `half` bilinearly into `height` rows of `target`, from `firstRow` on. */
export function doubleSize(half: Plane, target: Plane, firstRow: i32, height: i32): void {
  const mark = arenaMark();
  const pitch = half.stride * 2;
  const wide = allocate(pitch * half.height);
  const halfWidth = half.width;
  for (let y = 0; y < half.height; y++) {
    const row = half.row(y);
    const line = wide + y * pitch;
    let previous = v128.load8_splat(row);
    for (let x = 0; x < halfWidth; x += 16) {
      const pixels = v128.load(row + x);
      const before = i8x16.shuffle(previous, pixels, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
      previous = pixels;
      const even = quarterWay(pixels, before);
      const odd = quarterWay(pixels, v128.load(row + x, 1));
      v128.store(line + 2 * x, i8x16.shuffle(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
      v128.store(
        line + 2 * x,
        i8x16.shuffle(even, odd, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31),
        16,
      );
    }
    store<u8>(line + 2 * halfWidth - 1, load<u8>(row + halfWidth - 1));
  }
  const width = target.width;
  for (let y = 0; y < height; y++) {
    const near = wide + (y >> 1) * pitch;
    const far = wide + min(max((y >> 1) + (y & 1 ? 1 : -1), 0), half.height - 1) * pitch;
    const row = target.row(firstRow + y);
    for (let x = 0; x < width; x += 16) v128.store(row + x, quarterWay(v128.load(near + x), v128.load(far + x)));
  }
  arenaRewind(mark);
}
