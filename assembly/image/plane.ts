import { allocate, allocateStruct } from '../arena';

/** A grey image. Rows are `stride` bytes apart, a multiple of 16, so kernels may write whole vectors. */
@unmanaged
export class Plane {
  data: usize;
  width: i32;
  height: i32;
  stride: i32;


  @inline
  row(y: i32): usize {
    return this.data + <usize>(y * this.stride);
  }
}

/** The pixels are uninitialised. */
export function createPlane(width: i32, height: i32): Plane {
  const plane = allocateStruct<Plane>();
  plane.width = width;
  plane.height = height;
  plane.stride = (width + 15) & ~15;
  // The spare row lets interpolation read below the last one.
  plane.data = allocate(<usize>plane.stride * <usize>(height + 1));
  return plane;
}

export function planeRow(plane: Plane, y: i32): usize {
  return plane.row(y);
}

export function clearPlane(plane: Plane): void {
  memory.fill(plane.data, 0, <usize>plane.stride * <usize>plane.height);
}
