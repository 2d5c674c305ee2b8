import { compileWasm } from '../wasm/compile.js';
import { Engine } from '../wasm/engine.js';

let engine: Promise<Engine> | undefined;

/** This thread's instance of training.wasm. It keeps its memory, since the next task needs as much. */
export function trainingEngine<Kernels>(): Promise<Engine<Kernels>> {
  engine ??= compileWasm(new URL('../../wasm/training.wasm', import.meta.url)).then(
    (module) => new Engine(module, Infinity),
  );
  return engine as Promise<Engine<Kernels>>;
}
