import { peerFile, requirePeer, type Box, type Estimate } from './adapter.js';

/** @vladmandic/face-api on its WASM backend: the tiny detector with landmarks. Its yaw is not an angle. */
export async function create(): Promise<Estimate> {
  const faceApi = requirePeer('@vladmandic/face-api/dist/face-api.node-wasm.js');
  requirePeer('@tensorflow/tfjs-backend-wasm').setWasmPaths(peerFile('@tensorflow/tfjs-backend-wasm/dist/'));
  await faceApi.tf.setBackend('wasm');
  const models = peerFile('@vladmandic/face-api/model');
  await faceApi.nets.tinyFaceDetector.loadFromDisk(models);
  await faceApi.nets.faceLandmark68Net.loadFromDisk(models);
  const options = new faceApi.TinyFaceDetectorOptions({ inputSize: 224 });
  return async ({ data, width, height }) => {
    const tensor = faceApi.tf.tensor3d(new Float32Array(data), [height, width, 3]);
    const faces: { detection: { box: Box } }[] = await faceApi.detectAllFaces(tensor, options).withFaceLandmarks();
    tensor.dispose();
    return faces.map(({ detection: { box } }) => ({
      box: { x: box.x, y: box.y, width: box.width, height: box.height },
    }));
  };
}
