import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import sharp from 'sharp';
import { Euler, MathUtils, Matrix3, Vector3 } from 'three';
import { applyPose, createHead } from '../../examples/three/head.js';
import { ASTRONAUT } from '../support/files';

// Tilted, so that no angle is near zero by symmetry.
const image = await readImage(
  await sharp(ASTRONAUT).extract({ left: 124, top: 18, width: 200, height: 200 }).rotate(25).toBuffer(),
);
const box = { x: image.width / 2 - 48, y: image.height / 2 - 55, width: 96, height: 110 };
const [face] = (await createHeadPose({ models: { detector: false } })).estimate(image, { boxes: [box] });
const closeTo = (values) => values.map((value) => expect.closeTo(value, 3));

function anglesOf(head) {
  const { x, y, z } = new Euler().setFromQuaternion(head.quaternion, 'XYZ');
  return [-y, -x, -z].map(MathUtils.radToDeg);
}

test("three.js finds the result's own angles, matrix and direction in its quaternion", () => {
  const head = createHead();
  applyPose(head, face);
  head.updateMatrix();
  expect(anglesOf(head)).toEqual(closeTo([face.yaw, face.pitch, face.roll]));
  expect(new Matrix3().setFromMatrix4(head.matrix).transpose().toArray()).toEqual(closeTo([...face.matrix]));
  expect(head.getWorldDirection(new Vector3()).toArray()).toEqual(closeTo([...face.direction]));
});

test("a photo turned clockwise leans the head's top to the screen's right", () => {
  const head = createHead();
  applyPose(head, face);
  expect(head.localToWorld(new Vector3(0, 1, 0)).x).toBeGreaterThan(0.3);
});

test('mirroring negates yaw and roll', () => {
  const head = createHead();
  applyPose(head, face, true);
  expect(anglesOf(head)).toEqual(closeTo([-face.yaw, face.pitch, -face.roll]));
});
