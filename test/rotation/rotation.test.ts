import fc from 'fast-check';
import { Euler, Matrix3, Matrix4, Quaternion } from 'three';
import { poseOfAngles } from '../../dist/wasm/rotation.js';
import { countFrom } from '../../dist/wasm/tracking.js';
import { largestGap, loadCore } from '../support/kernels';

const engine = await loadCore();
const degrees = (reach) => fc.double({ min: -reach, max: reach, noNaN: true });
const angles = fc.record({ yaw: degrees(89), pitch: degrees(179), roll: degrees(179) });
const poseOf = (given) => engine.scratch(() => poseOfAngles(engine, given));

function quaternionOf({ yaw, pitch, roll }) {
  return new Quaternion().setFromEuler(new Euler(...[pitch, yaw, roll].map((angle) => (-angle * Math.PI) / 180)));
}

function rowsOf(quaternion) {
  return new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(quaternion)).transpose().elements;
}

test('angles, matrix, quaternion and direction all describe the rotation that three.js builds', () => {
  fc.assert(
    fc.property(angles, (given) => {
      const { yaw, pitch, roll, matrix, quaternion, direction } = poseOf(given);
      const rows = rowsOf(quaternionOf(given));
      expect(largestGap([yaw, pitch, roll], [given.yaw, given.pitch, given.roll])).toBeLessThan(1e-6);
      expect(largestGap(matrix, rows)).toBeLessThan(1e-9);
      expect(largestGap(rowsOf(new Quaternion(...quaternion)), rows)).toBeLessThan(1e-9);
      expect(largestGap(direction, [rows[2], rows[5], rows[8]])).toBeLessThan(1e-9);
      expect(quaternion[3]).toBeGreaterThanOrEqual(0);
    }),
    { seed: 1 },
  );
});

test('after recentering, a turn of the neck is yaw alone, wherever the camera stands', () => {
  fc.assert(
    fc.property(angles, degrees(80), (neutral, turn) => {
      const turned = quaternionOf(neutral).multiply(quaternionOf({ yaw: turn, pitch: 0, roll: 0 }));
      const { yaw, pitch, roll } = countFrom(engine, { quaternion: turned.toArray() }, poseOf(neutral));
      expect(largestGap([yaw, pitch, roll], [turn, 0, 0])).toBeLessThan(1e-6);
    }),
    { seed: 1 },
  );
});
