export interface Angles {
  yaw: number;
  pitch?: number;
  roll?: number;
}

export const RADIANS = Math.PI / 180;

/** Rx(-pitch) · Ry(-yaw) · Rz(-roll), row by row. For pictures and scores: results carry their own exact matrix. */
export function matrixOf({ yaw, pitch = 0, roll = 0 }: Angles): number[] {
  const [sx, sy, sz] = [pitch, yaw, roll].map((angle) => Math.sin(-angle * RADIANS));
  const [cx, cy, cz] = [pitch, yaw, roll].map((angle) => Math.cos(angle * RADIANS));
  return [
    [cy * cz, -cy * sz, sy],
    [cx * sz + sx * sy * cz, cx * cz - sx * sy * sz, -sx * cy],
    [sx * sz - cx * sy * cz, sx * cz + cx * sy * sz, cx * cy],
  ].flat();
}
