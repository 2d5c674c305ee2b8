import { allocate, allocateStruct } from '../arena';
import { halveRows } from './grey';
import { createPlane, Plane } from './plane';

/** Means of 2×2 pixels. An odd last row or column is dropped. */
export function halvePlane(plane: Plane): Plane {
  const half = createPlane(plane.width >> 1, plane.height >> 1);
  for (let y = 0; y < half.height; y++) halveRows(plane.row(2 * y), plane.row(2 * y + 1), half.width, half.row(y));
  return half;
}

/** A plane and its halvings. */
@unmanaged
export class Octaves {
  count: i32;
  planes: usize;


  @inline
  at(octave: i32): Plane {
    return load<Plane>(this.planes + octave * 4);
  }

  /** The first octave in which `length` pixels of the plane come to at most `limit`, or else the last. */
  fitting(length: f64, limit: f64): i32 {
    let octave = 0;
    while (octave < this.count - 1 && length > limit * <f64>((<i32>1) << octave)) octave++;
    return octave;
  }
}

export function createOctaves(plane: Plane): Octaves {
  const octaves = allocateStruct<Octaves>();
  octaves.planes = allocate(32 * 4);
  store<Plane>(octaves.planes, plane);
  for (octaves.count = 1; min(plane.width, plane.height) >= 16; octaves.count++) {
    plane = halvePlane(plane);
    store<Plane>(octaves.planes + octaves.count * 4, plane);
  }
  return octaves;
}
