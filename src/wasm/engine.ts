import { instantiateSync } from '@assemblyscript/loader';
import { EngineError, messageOf } from '../errors.js';
import { ARRAY_TYPES, type ArrayOf, type ArrayType, type NumberArray } from '../model/model.js';
import { compileWasm, type WasmSource } from './compile.js';

/** An address in linear memory. Kernels return them signed: past 2 GB they come back negative. */
export type Pointer = number;

interface ArenaKernels {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Pointer;
  arenaMark(): Pointer;
  arenaRewind(mark: Pointer): void;
}

/** Linear memory never shrinks, so an instance that holds more scratch space than this is replaced. */
const MAX_IDLE_BYTES = 32 * 2 ** 20;

function outOfMemory(): never {
  throw new EngineError('OUT_OF_MEMORY', 'the job needs more memory than WebAssembly could get (4 GB at most).');
}

function instantiate(module: WebAssembly.Module): ArenaKernels {
  try {
    // The arena is the only kernel that aborts.
    return instantiateSync(module, { env: { abort: outOfMemory } }).instance.exports as unknown as ArenaKernels;
  } catch (cause) {
    throw new EngineError('INVALID_WASM', `the wasm module did not start: ${messageOf(cause)}.`, { cause });
  }
}

/**
 * A private instance of one of the modules. `Kernels` lists the exports that its holder calls.
 * Memory taken outside {@link scratch} stays for the life of the engine.
 */
export class Engine<Kernels = unknown> {
  /** Read it anew in each call: the instance is replaced after an outsized job. */
  kernels: Kernels & ArenaKernels;
  #bytes = new Uint8Array();
  #depth = 0;

  constructor(
    readonly module: WebAssembly.Module,
    private readonly maxIdleBytes = MAX_IDLE_BYTES,
  ) {
    this.kernels = instantiate(module) as Kernels & ArenaKernels;
  }

  /** `kernel` is one export that tells the right module, `file`, from the others. */
  static async load<Kernels>(source: WasmSource, file: string, kernel: keyof Kernels): Promise<Engine<Kernels>> {
    const engine = new Engine<Kernels>(await compileWasm(source));
    if (!(kernel in engine.kernels)) {
      throw new EngineError('INVALID_WASM', `the wasm module has no ${String(kernel)}. Pass this release's ${file}.`);
    }
    return engine;
  }

  /** All of linear memory. Valid until the next allocation. */
  get bytes(): Uint8Array<ArrayBuffer> {
    // Growing detaches the old view, which then has no length.
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.kernels.memory.buffer);
    return this.#bytes;
  }

  allocate(bytes: number): Pointer {
    if (bytes >= 2 ** 32) outOfMemory();
    return this.kernels.allocate(bytes) >>> 0;
  }

  /** Copies an array in. */
  write(array: NumberArray): Pointer {
    const pointer = this.allocate(array.byteLength);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), pointer);
    return pointer;
  }

  /** Valid until the next allocation. */
  view<Type extends ArrayType>(type: Type, pointer: Pointer, length: number): ArrayOf<Type> {
    return new ARRAY_TYPES[type as ArrayType](this.bytes.buffer, pointer >>> 0, length);
  }

  /** Copies an array out. */
  read<Type extends ArrayType>(type: Type, pointer: Pointer, length: number): ArrayOf<Type> {
    return this.view(type, pointer, length).slice();
  }

  /** Runs `work`, then frees all that it allocated, whether or not it throws. */
  scratch<Result>(work: () => Result): Result {
    const mark = this.kernels.arenaMark() >>> 0;
    this.#depth++;
    try {
      return work();
    } finally {
      this.kernels.arenaRewind(mark);
      if (--this.#depth === 0 && this.bytes.length - mark > this.maxIdleBytes) this.#replaceInstance(mark);
    }
  }

  #replaceInstance(mark: Pointer): void {
    const kept = this.bytes.subarray(0, mark);
    this.kernels = instantiate(this.module) as Kernels & ArenaKernels;
    this.#bytes = new Uint8Array();
    this.allocate(mark - this.kernels.arenaMark());
    this.kernels.arenaRewind(mark);
    this.bytes.set(kept);
  }
}
