import { readFileSync } from 'node:fs';
import { Engine } from '../../dist/wasm/engine.js';
import { checkedModule } from './checked-module';

const bytes = readFileSync('wasm/core.wasm');
const [checked, plain] = [checkedModule(bytes), new WebAssembly.Module(bytes)];
/** A Plane's words. */
const [DATA, HEIGHT] = [0, 2];

/** Each gets an engine and a 32×8 plane, whose block has a spare row and 64 bytes of slack. */
const FAULTS = {
  'a fill past the end of a block': (engine, plane) => {
    engine.view('u32', plane, 4)[HEIGHT] = 12;
    engine.kernels.clearPlane(plane);
  },
  'a lane store one byte before a block': (engine, plane) => {
    engine.view('u32', plane, 4)[DATA]--;
    engine.kernels.warp(engine.kernels.createPlane(8, 8), 0, 0, 1, 0, 0, 1, plane);
  },
  'a lane load from below the last row': (engine, plane) => {
    engine.view('u32', plane, 4)[HEIGHT] = 14;
    engine.kernels.warp(plane, 0, 99, 1, 0, 0, 1, engine.kernels.createPlane(8, 8));
  },
  'a read of a freed block': (engine) =>
    engine.kernels.planeRow(
      engine.scratch(() => engine.kernels.createPlane(1, 1)),
      0,
    ),
  'a null pointer': (engine) => engine.kernels.planeRow(0, 0),
};

function commit(fault, module) {
  const engine = new Engine(module);
  fault(engine, engine.kernels.createPlane(32, 8));
}

test.each(Object.entries(FAULTS))('%s traps with the checks, and passes unseen without', (_, fault) => {
  expect(() => commit(fault, plain)).not.toThrow();
  expect(() => commit(fault, checked)).toThrow('unreachable');
});

test('a block and its slack may be filled to the last byte, and no further', () => {
  const fillFrom = (offset) => (engine, plane) => {
    engine.view('u32', plane, 4)[DATA] += offset;
    engine.kernels.clearPlane(plane);
  };
  expect(() => commit(fillFrom(32 + 64), checked)).not.toThrow();
  expect(() => commit(fillFrom(32 + 65), checked)).toThrow('unreachable');
});
