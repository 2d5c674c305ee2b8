import { allocate, allocateStruct } from '../../arena';
import { createPlane, Plane } from '../../image/plane';
import { FIXED_ONE, sampleEight } from '../../image/warp';
import { Rotation } from '../../rotation/rotation';
import { Head } from '../head';

/** Depth is computed every this many pixels, and interpolated between. */
const MESH: i32 = 4;

/**
 * How near to the camera an ellipsoid is along the ray through (x, y). The ray is in the head's frame: `origin` where
 * it crosses the head centre's depth, and `along` toward the camera. Past the outline, depth falls away smoothly.
 */
@inline
function ellipsoidDepth(origin: v128, along: v128, centre: v128, radii: v128, lowest: f32): f32 {
  const start = f32x4.div(f32x4.sub(origin, centre), radii);
  const ray = f32x4.div(along, radii);
  const inverse: f32 = 1 / dot(ray, ray);
  const middle = -dot(start, ray) * inverse;
  const inside = max<f32>(1 - dot(start, start) + (middle * middle) / inverse, lowest);
  return middle + sqrt(inverse) * (inside > 0 ? 1.25 * (sqrt<f32>(inside + 0.05) - 0.2236) : inside);
}


@inline
function dot(a: v128, b: v128): f32 {
  const product = f32x4.mul(a, b);
  return f32x4.extract_lane(product, 0) + f32x4.extract_lane(product, 1) + f32x4.extract_lane(product, 2);
}

/** An average head, in head sizes: skull, face and nose. */
@inline
function headDepth(origin: v128, along: v128): f32 {
  const skull = ellipsoidDepth(origin, along, f32x4(0, 0.17, -0.22, 0), f32x4(0.47, 0.62, 0.58, 1), -0.3);
  const face = ellipsoidDepth(origin, along, f32x4(0, -0.12, 0.02, 0), f32x4(0.37, 0.5, 0.35, 1), -100);
  const nose = ellipsoidDepth(origin, along, f32x4(0, -0.04, 0.3, 0), f32x4(0.11, 0.16, 0.18, 1), -100);
  return max(max(skull, face), nose);
}


@inline
function matrixRow(rotation: Rotation, row: i32): v128 {
  return f32x4(<f32>rotation.at(row, 0), <f32>rotation.at(row, 1), <f32>rotation.at(row, 2), 0);
}

/** For each mesh point of the turned picture, where it was before: f32 [row][x or y][column], in fixed point. */
function traceMesh(plane: Plane, head: Head, turn: Rotation, columns: i32, rows: i32): usize {
  const mesh = allocate(rows * columns * 8);
  const centreX = head.centreX + <f64>(plane.width - 1) / 2;
  const centreY = head.centreY + <f64>(plane.height - 1) / 2;
  const right = matrixRow(head, 0);
  const up = matrixRow(head, 1);
  const along = matrixRow(head, 2);
  for (let row = 0; row < rows; row++) {
    const y = (centreY - row * MESH) / head.size;
    for (let column = 0; column < columns; column++) {
      const x = (column * MESH - centreX) / head.size;
      const origin = f32x4.add(f32x4.mul(right, f32x4.splat(<f32>x)), f32x4.mul(up, f32x4.splat(<f32>y)));
      const z = headDepth(origin, along);
      const at = mesh + (row * 2 * columns + column) * 4;
      const wasX = turn.at(0, 0) * x + turn.at(1, 0) * y + turn.at(2, 0) * z;
      const wasY = turn.at(0, 1) * x + turn.at(1, 1) * y + turn.at(2, 1) * z;
      store<f32>(at, <f32>((centreX + wasX * head.size) * FIXED_ONE));
      store<f32>(at + columns * 4, <f32>((centreY - wasY * head.size) * FIXED_ONE));
    }
  }
  return mesh;
}

/** Four pixels' coordinates, `down` of the way from a mesh row to the next. */
@inline
function interpolateMesh(at: usize, rowBytes: i32, down: v128): v128 {
  const upper = v128.load(at);
  const ends = f32x4.add(upper, f32x4.mul(f32x4.sub(v128.load(at + rowBytes), upper), down));
  const left = f32x4.shuffle(ends, ends, 0, 0, 0, 0);
  const span = f32x4.sub(f32x4.shuffle(ends, ends, 1, 1, 1, 1), left);
  return i32x4.trunc_sat_f32x4_s(f32x4.add(left, f32x4.mul(span, f32x4(0, 0.25, 0.5, 0.75))));
}

/**
 * Redraws a picture as if its head had turned about the image's x and y axes, in radians, and turns `head` with it.
 * It is face profiling (Zhu et al. 2016) on an average head, and gives rare poses more faces.
 */
export function turnInDepth(plane: Plane, head: Head, aboutX: f64, aboutY: f64): Plane {
  const turn = allocateStruct<Rotation>();
  turn.set(aboutX, aboutY, 0, 2);
  head.turn(aboutX, aboutY, 0);
  const columns = plane.stride / MESH + 1;
  const mesh = traceMesh(plane, head, turn, columns, (plane.height - 1) / MESH + 2);
  const rowBytes = columns * 8;
  const turned = createPlane(plane.width, plane.height);
  for (let y = 0; y < plane.height; y++) {
    const down = f32x4.splat(<f32>(y % MESH) / <f32>MESH);
    for (let x = 0, xs = mesh + (y / MESH) * rowBytes; x < plane.width; x += 8, xs += 8) {
      const ys = xs + columns * 4;
      const x0 = interpolateMesh(xs, rowBytes, down);
      const x1 = interpolateMesh(xs + 4, rowBytes, down);
      sampleEight(plane, x0, interpolateMesh(ys, rowBytes, down), x1, interpolateMesh(ys + 4, rowBytes, down), turned.row(y) + x);
    }
  }
  return turned;
}
