import { EngineError, messageOf } from '../errors.js';
import { describeStart, readSource, type Source } from '../model/source.js';

export type WasmSource = Source | WebAssembly.Module;

/** The smallest module that uses SIMD: a type section with one function that returns a v128. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

const compiledByUrl = new Map<string, Promise<WebAssembly.Module>>();

async function compile(source: Source): Promise<WebAssembly.Module> {
  if (!WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    const engines = 'Node 20, Chrome 91, Firefox 89, Safari 16.4 or later';
    throw new EngineError('NO_SIMD', `this JavaScript engine has no WebAssembly SIMD. Use ${engines}.`);
  }
  const { bytes, name } = await readSource(source, 'the wasm option');
  if (!SIMD_PROBE.slice(0, 4).every((byte, index) => bytes[index] === byte)) {
    throw new EngineError('INVALID_WASM', `${name} is not WebAssembly: ${describeStart(bytes)}`);
  }
  try {
    return await WebAssembly.compile(new Uint8Array(bytes));
  } catch (cause) {
    const hint = WebAssembly.validate(new Uint8Array(bytes))
      ? "Allow 'wasm-unsafe-eval' in the content policy, or pass a compiled WebAssembly.Module."
      : 'Was the download cut off?';
    throw new EngineError('INVALID_WASM', `${name} did not compile: ${messageOf(cause)}. ${hint}`, { cause });
  }
}

/** Each URL is compiled once. A failure is forgotten, so that a later call tries again. */
export async function compileWasm(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (!(source instanceof URL)) return compile(source as Source);
  let compiled = compiledByUrl.get(source.href);
  if (!compiled) {
    compiled = compile(source);
    compiledByUrl.set(source.href, compiled);
    compiled.catch(() => compiledByUrl.delete(source.href));
  }
  return compiled;
}
