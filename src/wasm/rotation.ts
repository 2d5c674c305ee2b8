import type { Engine, Pointer } from './engine.js';

export interface RotationKernels {
  setAngles(rotation: Pointer, yaw: number, pitch: number, roll: number): void;
  describeRotation(rotation: Pointer, target: Pointer): void;
}

export interface Angles {
  /** Degrees; positive when the nose points to the image's left. */
  yaw: number;
  /** Degrees; positive when the nose points up. */
  pitch: number;
  /** Degrees; positive clockwise in the image. */
  roll: number;
}

/** A head's rotation, with x right, y up and z toward the camera. */
export interface Pose extends Angles {
  /** Rx(-pitch) · Ry(-yaw) · Rz(-roll), row by row. */
  matrix: [number, number, number, number, number, number, number, number, number];
  /** With w ≥ 0. */
  quaternion: [x: number, y: number, z: number, w: number];
  /** The way the nose points. It stays steady at profile, where pitch and roll do not. */
  direction: [x: number, y: number, z: number];
}

const DESCRIPTION_LENGTH = 16;

/** Call these inside `scratch`. */
export function readPose(engine: Engine<RotationKernels>, rotation: Pointer): Pose {
  const description = engine.allocate(DESCRIPTION_LENGTH * 8);
  engine.kernels.describeRotation(rotation, description);
  const at = engine.view('f64', description, DESCRIPTION_LENGTH);
  return {
    yaw: at[0],
    pitch: at[1],
    roll: at[2],
    matrix: [at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11]],
    quaternion: [at[12], at[13], at[14], at[15]],
    direction: [at[5], at[8], at[11]],
  };
}

export function poseOfAngles(engine: Engine<RotationKernels>, { yaw, pitch, roll }: Angles): Pose {
  const rotation = engine.allocate(32);
  engine.kernels.setAngles(rotation, yaw, pitch, roll);
  return readPose(engine, rotation);
}
