import { ConeGeometry, Group, Mesh, MeshNormalMaterial, SphereGeometry } from 'three';

/** A head at rest looks along +z, at the camera, with +y up: as a glTF model does. */
export function createHead() {
  const material = new MeshNormalMaterial();
  const skull = new SphereGeometry(1).scale(0.8, 1, 0.9);
  const nose = new ConeGeometry(0.15, 0.5).rotateX(Math.PI / 2).translate(0, -0.1, 1);
  const eyes = [-0.3, 0.3].map((x) => new SphereGeometry(0.12).translate(x, 0.25, 0.78));
  return new Group().add(...[skull, nose, ...eyes].map((shape) => new Mesh(shape, material)));
}

/** A result's axes are three.js's own. Set `mirrored` when the video is shown as a mirror. */
export function applyPose(head, { quaternion: [x, y, z, w] }, mirrored = false) {
  if (mirrored) head.quaternion.set(x, -y, -z, w);
  else head.quaternion.set(x, y, z, w);
}
