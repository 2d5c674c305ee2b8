import { halveRows } from './grey';
import { createPlane, Plane } from './plane';

/** Means of 2×2 pixels. An odd last row or column is dropped. */
export function halvePlane(plane: Plane): Plane {
  const half = createPlane(plane.width >> 1, plane.height >> 1);
  for (let y = 0; y < half.height; y++) halveRows(plane.row(2 * y), plane.row(2 * y + 1), half.width, half.row(y));
  return half;
}
