export const DEGREES: f64 = 180 / Math.PI;

/** A unit quaternion from the head's frame to the camera's: x right, y up, z toward the camera. */
@unmanaged
export class Rotation {
  x: f64;
  y: f64;
  z: f64;
  w: f64;

  /** Need not be given a unit quaternion. */
  set(x: f64, y: f64, z: f64, w: f64): void {
    const scale = 1 / sqrt(x * x + y * y + z * z + w * w);
    this.x = x * scale;
    this.y = y * scale;
    this.z = z * scale;
    this.w = w * scale;
  }

  /** Follows this rotation by the quaternion (x, y, z, w), in the camera's frame. */
  then(x: f64, y: f64, z: f64, w: f64): void {
    this.set(
      w * this.x + x * this.w + y * this.z - z * this.y,
      w * this.y - x * this.z + y * this.w + z * this.x,
      w * this.z + x * this.y - y * this.x + z * this.w,
      w * this.w - x * this.x - y * this.y - z * this.z,
    );
  }

  /** Turns about the vector (x, y, z), whose length is 2·tan(angle / 2): nearly the angle, with no trigonometry. */
  @inline
  turn(x: f64, y: f64, z: f64): void {
    this.then(x, y, z, 2);
  }

  /** Becomes the rotation that takes `from` to `to`, the short way round. */
  setBetween(from: Rotation, to: Rotation): void {
    const sign: f64 = from.dot(to) < 0 ? -1 : 1;
    this.set(-from.x, -from.y, -from.z, from.w);
    this.then(sign * to.x, sign * to.y, sign * to.z, sign * to.w);
  }

  /** Moves `share` of the way to `other`. */
  blend(other: Rotation, share: f64): void {
    const kept = 1 - share;
    const taken = this.dot(other) < 0 ? -share : share;
    this.set(
      kept * this.x + taken * other.x,
      kept * this.y + taken * other.y,
      kept * this.z + taken * other.z,
      kept * this.w + taken * other.w,
    );
  }


  @inline
  dot(other: Rotation): f64 {
    return this.x * other.x + this.y * other.y + this.z * other.z + this.w * other.w;
  }

  degreesTo(other: Rotation): f64 {
    return 2 * Math.acos(min(abs(this.dot(other)), 1)) * DEGREES;
  }

  /** An element of the rotation matrix. Its columns are the head's sideways axis, its up vector and its nose. */
  @inline
  at(row: i32, column: i32): f64 {
    const vector = changetype<usize>(this);
    const product = load<f64>(vector + row * 8) * load<f64>(vector + column * 8);
    if (row == column) return 2 * (product + this.w * this.w) - 1;
    const twist = load<f64>(vector + (3 - row - column) * 8) * this.w;
    return 2 * ((column - row + 3) % 3 == 1 ? product - twist : product + twist);
  }
}

/** R = Rx(-pitch) · Ry(-yaw) · Rz(-roll), in degrees. */
export function setAngles(rotation: Rotation, yaw: f64, pitch: f64, roll: f64): void {
  const half = -0.5 / DEGREES;
  rotation.set(0, 0, Math.sin(roll * half), Math.cos(roll * half));
  rotation.then(0, Math.sin(yaw * half), 0, Math.cos(yaw * half));
  rotation.then(Math.sin(pitch * half), 0, 0, Math.cos(pitch * half));
}

/** Writes 16 f64: yaw, pitch and roll in degrees, the matrix row by row, and the quaternion with w ≥ 0. */
export function describeRotation(rotation: Rotation, target: usize): void {
  store<f64>(target, -Math.asin(min(max(rotation.at(0, 2), -1), 1)) * DEGREES);
  store<f64>(target, Math.atan2(rotation.at(1, 2), rotation.at(2, 2)) * DEGREES, 8);
  store<f64>(target, Math.atan2(rotation.at(0, 1), rotation.at(0, 0)) * DEGREES, 16);
  for (let index = 0; index < 9; index++) store<f64>(target + index * 8, rotation.at(index / 3, index % 3), 24);
  const sign: f64 = rotation.w < 0 ? -1 : 1;
  for (let at = 0; at < 32; at += 8) store<f64>(target + at, sign * load<f64>(changetype<usize>(rotation) + at), 96);
}
