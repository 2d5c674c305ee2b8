// YuNet (Wu, Peng and Yu 2023) and FSA-Net (Yang et al. 2019) on onnxruntime-web, on one thread.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { intersectionOverUnion } from '../../dist/input/box.js';
import { requirePeer, type Box, type Estimate, type Face, type RgbImage } from './adapter.js';

type Network = (input: Float32Array, width: number, height: number) => Promise<Record<string, { data: Float32Array }>>;

async function loadNetwork(dataFolder: string, name: string): Promise<Network> {
  const ort = requirePeer('onnxruntime-web');
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(await readFile(join(dataFolder, 'peer-models', `${name}.onnx`)));
  return (input, width, height) => session.run({ input: new ort.Tensor('float32', input, [1, 3, height, width]) });
}

/** Bilinear samples of `area`, as blue, green and red planes. Outside the image they are black. */
function bgrPlanes({ data, width, height }: RgbImage, area: Box, columns: number, rows: number): Float32Array {
  const planes = new Float32Array(3 * columns * rows);
  for (let row = 0; row < rows; row++) {
    const y = area.y + ((row + 0.5) * area.height) / rows - 0.5;
    if (y < 0 || y >= height - 1) continue;
    for (let column = 0; column < columns; column++) {
      const x = area.x + ((column + 0.5) * area.width) / columns - 0.5;
      if (x < 0 || x >= width - 1) continue;
      const across = x - (x | 0);
      for (let plane = 0, at = 3 * ((y | 0) * width + (x | 0)) + 2; plane < 3; plane++, at--) {
        const upper = data[at] + (data[at + 3] - data[at]) * across;
        const lower = data[at + 3 * width] + (data[at + 3 * width + 3] - data[at + 3 * width]) * across;
        planes[(plane * rows + row) * columns + column] = upper + (lower - upper) * (y - (y | 0));
      }
    }
  }
  return planes;
}

/** The mean of FSA-Net's two networks, on the box with a 40% margin. */
export async function createFsaNet(dataFolder: string): Promise<(image: RgbImage, box: Box) => Promise<Face>> {
  const first = await loadNetwork(dataFolder, 'fsanet-1x1-iter-688590');
  const second = await loadNetwork(dataFolder, 'fsanet-var-iter-688590');
  return async (image, box) => {
    const { x, y, width, height } = box;
    const area = { x: x - 0.4 * width, y: y - 0.4 * height, width: 1.8 * width, height: 1.8 * height };
    const input = bgrPlanes(image, area, 64, 64);
    for (let index = 0; index < input.length; index++) input[index] = (input[index] - 127.5) / 128;
    const [a, b] = [(await first(input, 64, 64)).output.data, (await second(input, 64, 64)).output.data];
    const [yaw, pitch, roll] = a.map((angle, axis) => (angle + b[axis]) / 2);
    return { box, yaw, pitch, roll };
  };
}

async function detect(network: Network, image: RgbImage, reduction: number): Promise<Box[]> {
  const [columns, rows] = [image.width, image.height].map((side) => Math.ceil(side / reduction / 32) * 32);
  const area = { x: 0, y: 0, width: columns * reduction, height: rows * reduction };
  const outputs = await network(bgrPlanes(image, area, columns, rows), columns, rows);
  const candidates: (Box & { score: number })[] = [];
  for (const stride of [8, 16, 32]) {
    const [face, object, boxes] = ['cls', 'obj', 'bbox'].map((name) => outputs[`${name}_${stride}`].data);
    const [across, step] = [columns / stride, stride * reduction];
    for (let cell = 0; cell < face.length; cell++) {
      const score = Math.sqrt(face[cell] * object[cell]);
      if (score < 0.5) continue;
      const [width, height] = [Math.exp(boxes[4 * cell + 2]) * step, Math.exp(boxes[4 * cell + 3]) * step];
      const x = ((cell % across) + boxes[4 * cell]) * step - width / 2;
      const y = (Math.floor(cell / across) + boxes[4 * cell + 1]) * step - height / 2;
      candidates.push({ x, y, width, height, score });
    }
  }
  const kept: Box[] = [];
  for (const box of candidates.sort((a, b) => b.score - a.score)) {
    if (kept.every((surer) => intersectionOverUnion(box, surer) < 0.3)) kept.push(box);
  }
  return kept;
}

/** YuNet-s on the image made `reduction` times smaller, then FSA-Net on each face. */
export async function create(dataFolder: string, reduction = 2): Promise<Estimate> {
  const yunet = await loadNetwork(dataFolder, 'yunet_s_dynamic');
  const poseOf = await createFsaNet(dataFolder);
  return async (image) => {
    const faces: Face[] = [];
    for (const box of await detect(yunet, image, reduction)) faces.push(await poseOf(image, box));
    return faces;
  };
}
