// The kernels of the cascade and the detector, beside the plain TypeScript oracles and native OpenCV.
import sharp from 'sharp';
import { checkImage } from '../dist/input/image.js';
import { readCascade } from '../dist/model/cascade.js';
import { loadModel } from '../dist/model/file.js';
import { writeForest } from '../dist/wasm/forest.js';
import { loadPlane, readPlane } from '../dist/wasm/plane.js';
import { WINDOW_FEATURES } from '../dist/wasm/stages.js';
import { CHANNELS, computeCells } from '../test/oracles/cells.js';
import { predict } from '../test/oracles/forest.js';
import * as plain from '../test/oracles/image.js';
import { loadCore, noisePlane } from '../test/support/kernels.js';
import { cyclesPerSecond } from './patch-forest/clock.js';
import { compare, contender, fixture, nativePeer, record, temporaryFile, type Facts } from './support/index.js';

const [WIDTH, HEIGHT] = [640, 480];
const engine = await loadCore();
const { kernels } = engine;
const data = await sharp(fixture('astronaut.jpg')).resize(WIDTH, HEIGHT).ensureAlpha().raw().toBuffer();
const frame = checkImage({ data, width: WIDTH, height: HEIGHT });
const whole = { left: 0, top: 0, width: WIDTH, height: HEIGHT, reduction: 1 };
const [source, grey] = [loadPlane(engine, frame, whole), plain.toGrey(frame)];
const rawFile = temporaryFile(data);
const clock = cyclesPerSecond();
const cycles: Facts = {};

/** `units` is the number of pixels or nodes in one call. */
async function race(title: string, units: number, simd: () => unknown, oracle: () => unknown, native?: string) {
  const openCv = native ? [await nativePeer('OpenCV', 'image.py', [rawFile, `${WIDTH}`, `${HEIGHT}`, native])] : [];
  const entrants = [contender('SIMD WebAssembly', simd), contender('plain TypeScript', oracle), ...openCv];
  const [ours] = await compare(title, entrants);
  cycles[title] = (ours.cpuSeconds.low * clock) / units;
}

const toGrey = () => engine.scratch(() => loadPlane(engine, frame, whole));
await race('RGBA to grey with the copy in, 640×480', WIDTH * HEIGHT, toGrey, () => plain.toGrey(frame), 'grey');

const smaller = kernels.createPlane(512, 384);
const resize = () => kernels.resize(source, 0, 0, 1.25, smaller);
await race('Resize to 512×384', 512 * 384, resize, () => plain.resize(grey, 0, 0, 1.25, 512, 384), 'resize');

const VIEW = [0, 0, 1.2, 0.4, -0.4, 1.2] as const;
for (const side of [64, 256]) {
  const target = kernels.createPlane(side, side);
  const warp = () => kernels.warp(source, ...VIEW, target);
  await race(`Warp, ${side}×${side}`, side ** 2, warp, () => plain.warp(grey, VIEW, side, side), `warp ${side}`);

  const pixels = { data: readPlane(engine, target, side, side), width: side, height: side };
  const [stride, cells] = [side / 4, engine.allocate(side ** 2)];
  const compute = () => kernels.computeCells(target, cells, stride, stride * CHANNELS);
  await race(`Cells, ${side}×${side}`, side ** 2, compute, () => computeCells(pixels));
}

const { stages } = readCascade(await loadModel(new URL('../models/cascade.hpf', import.meta.url)));
const [forest] = stages[stages.length - 1].forests;
const features = noisePlane(WINDOW_FEATURES, 1, 1, 0, 128).data;
const pointers = [writeForest(engine, forest), engine.write(features), engine.allocate(32)];
const [trees, depth] = forest.shape;
const walk = () => kernels.predict(...pointers);
await race(`${trees} oblivious trees of depth ${depth}`, trees * depth, walk, () => predict(forest, features));

record(`Cycles a pixel or a node, at ${(clock / 1e9).toFixed(1)} GHz`, cycles);
