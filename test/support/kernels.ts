import { randomInt, randomLcg } from 'd3-random';
import { checkImage } from '../../dist/input/image.js';
import { Engine } from '../../dist/wasm/engine.js';
import { loadPlane } from '../../dist/wasm/plane.js';
import { planeOf } from '../oracles/image';

export const loadCore = () => Engine.load('wasm/core.wasm', 'core.wasm', 'estimateHead');

export function writePlane(engine, { data, width, height }) {
  const frame = checkImage({ data, width, height, format: 'gray' });
  return loadPlane(engine, frame, { left: 0, top: 0, width, height, reduction: 1 });
}

/** Returns a function that draws whole numbers from `low` up to, but not including, `high`. */
export function seededIntegers(seed) {
  const draw = randomInt.source(randomLcg(seed));
  return (low, high) => draw(low, high)();
}

export function noisePlane(width, height, seed, low = 0, high = 256) {
  const integer = seededIntegers(seed);
  return planeOf(width, height, () => integer(low, high));
}

export function randomForest(trees, depth, outputs, features, seed) {
  const integer = seededIntegers(seed);
  const drawn = (Type, length, low, high) => Type.from({ length }, () => integer(low, high));
  return {
    shape: Int32Array.of(trees, depth, outputs),
    firsts: drawn(Uint16Array, trees * depth, 0, features),
    seconds: drawn(Uint16Array, trees * depth, 0, features),
    thresholds: drawn(Int8Array, trees * depth, -30, 30),
    leaves: drawn(Int8Array, trees * 2 ** depth * outputs, -128, 128),
    scales: drawn(Float32Array, outputs, 1, 9).map((eighths) => eighths / 8),
  };
}

export function largestGap(a, b) {
  if (a.length !== b.length) return Infinity;
  return Array.from(a).reduce((largest, value, at) => Math.max(largest, Math.abs(value - b[at])), 0);
}
