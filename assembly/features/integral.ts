import { allocate } from '../arena';
import { Plane } from '../image/plane';

/** Bytes from one row of a summed-area table to the next. */
@inline
export function tablePitch(width: i32): i32 {
  return ((width + 4) & ~3) * 4;
}

/** Room for `count` tables, one after another. Column 1, where the vectors start, is aligned. */
export function allocateTables(width: i32, height: i32, count: i32): usize {
  return allocate(tablePitch(width) * (height + 1) * count + 12) + 12;
}


@inline
function lastLane(sums: v128): v128 {
  return v128.shuffle<i32>(sums, sums, 3, 3, 3, 3);
}

/**
 * Summed-area table (Crow 1984) of `height` rows of `source`, from `firstRow` on.
 * table: `height` + 1 rows of u32, `tablePitch` apart, first row and column zero. Writes up to 28 bytes past the end.
 */
export function integralImage(source: Plane, firstRow: i32, height: i32, table: usize): void {
  const width = source.width;
  const pitch = tablePitch(width);
  memory.fill(table, 0, pitch);
  for (let y = 0; y < height; y++, table += pitch) {
    let carry = i32x4.splat(0);
    let above = table + 4;
    for (let pixel = source.row(firstRow + y), end = pixel + width; pixel < end; pixel += 8, above += 32) {
      // Running sums within each four pixels, then across them.
      let sums = v128.load8x8_u(pixel);
      sums = i16x8.add(sums, i64x2.shl(sums, 16));
      sums = i16x8.add(sums, i64x2.shl(sums, 32));
      // The carry comes in last, so that each vector waits for the one before it as briefly as it can.
      const firstFour = i32x4.extend_low_i16x8_u(sums);
      const left = i32x4.add(firstFour, carry);
      const right = i32x4.add(i32x4.add(i32x4.extend_high_i16x8_u(sums), lastLane(firstFour)), carry);
      carry = lastLane(right);
      v128.store(above + pitch, i32x4.add(left, v128.load(above)));
      v128.store(above + pitch, i32x4.add(right, v128.load(above, 16)), 16);
    }
    store<u32>(table + pitch, 0);
  }
}

/** The sum of a rectangle, from its top-left entry in a table. `across` and `down` are its sides, in table bytes. */
@inline
export function rectangleSum(corner: usize, across: usize, down: usize): i32 {
  const below = corner + down;
  return load<i32>(corner) - load<i32>(corner + across) - load<i32>(below) + load<i32>(below + across);
}
