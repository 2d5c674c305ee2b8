import { allocate, allocateStruct } from '../arena';
import { Plane } from '../image/plane';

/** The widest filter's radius. An image must be larger than this. */
const BORDER = 6;

/** Grey − 128 as i16, mirrored about its outermost pixels, so that filters need no edge cases. */
@unmanaged
export class Bordered {
  origin: usize;
  width: i32;
  height: i32;
  /** Bytes from one row to the next. */
  pitch: i32;


  @inline
  row(y: i32): usize {
    return this.origin + y * this.pitch;
  }
}

export function addBorder(source: Plane): Bordered {
  const width = source.width;
  const height = source.height;
  const pitch = ((width + 2 * BORDER + 15) & ~7) * 2;
  const image = allocateStruct<Bordered>();
  image.width = width;
  image.height = height;
  image.pitch = pitch;
  image.origin = allocate(pitch * (height + 2 * BORDER)) + BORDER * pitch + BORDER * 2;
  const midGrey = i16x8.splat(128);
  for (let y = -BORDER; y < height + BORDER; y++) {
    const pixels = source.row(y < height ? abs(y) : 2 * (height - 1) - y);
    const row = image.row(y);
    for (let x = 0; x < width; x += 8) v128.store(row + x * 2, i16x8.sub(v128.load8x8_u(pixels + x), midGrey));
    for (let x = 1; x <= BORDER; x++) {
      store<i16>(row - x * 2, <i32>load<u8>(pixels + x) - 128);
      store<i16>(row + (width - 1 + x) * 2, <i32>load<u8>(pixels + width - 1 - x) - 128);
    }
  }
  return image;
}
