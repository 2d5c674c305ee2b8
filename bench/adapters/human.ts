import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { peerFile, requirePeer, type Box, type Estimate } from './adapter.js';

interface HumanFace {
  mesh: number[][];
  rotation?: { angle: { yaw: number; pitch: number; roll: number } };
}

const DEGREES = 180 / Math.PI;

/** Its own box is so loose that it would count as a miss. */
function boxAround(points: number[][]): Box {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** @vladmandic/human on its WASM backend, with only the face detector and the mesh. */
export async function create(): Promise<Estimate> {
  const { Human } = requirePeer(peerFile('@vladmandic/human/dist/human.node-wasm.js'));
  // It fetches its models, and Node's fetch reads no files.
  const server = createServer(async ({ url = '' }, response) => {
    response.end(await readFile(peerFile(`@vladmandic/human/models/${basename(url)}`)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const off = { enabled: false };
  const human = new Human({
    backend: 'wasm',
    wasmPath: peerFile('@tensorflow/tfjs-backend-wasm/dist/'),
    modelBasePath: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    cacheSensitivity: 0,
    skipAllowed: false,
    face: { detector: { maxDetected: 10 }, mesh: { enabled: true }, iris: off, emotion: off, description: off },
    ...{ filter: off, body: off, hand: off, gesture: off, object: off },
  });
  await human.load();
  server.close().closeAllConnections();
  return async ({ data, width, height }) => {
    const tensor = human.tf.tensor4d(new Float32Array(data), [1, height, width, 3]);
    const faces: HumanFace[] = (await human.detect(tensor)).face;
    tensor.dispose();
    return faces.map(({ mesh, rotation }) => {
      const { yaw = 0, pitch = 0, roll = 0 } = rotation?.angle ?? {};
      return { box: boxAround(mesh), yaw: yaw * DEGREES, pitch: -pitch * DEGREES, roll: roll * DEGREES };
    });
  };
}
