// Three ways to get a 640×480 RGBA frame into WebAssembly memory. Usage: tsx bench/passing.ts
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { instantiateSync } from '@assemblyscript/loader';
import { peerFile } from './adapters/adapter.js';
import { benchFile, compare, contender, peer, requirePeer, temporaryFolder } from './support/index.js';

const frame = new Uint8Array(640 * 480 * 4).fill(7);
const folder = temporaryFolder();
copyFileSync(benchFile('probes/receiver.as'), join(folder, 'receiver.ts'));

function compile(compiler: string, outputFlag: string, ...flags: string[]): Buffer<ArrayBuffer> {
  const args = [compiler, 'receiver.ts', '-O3', '--exportRuntime', outputFlag, 'receiver.wasm', ...flags];
  execFileSync(process.execPath, args, { cwd: folder });
  return readFileSync(join(folder, 'receiver.wasm'));
}

function checked(name: string, pass: () => number) {
  if (pass() !== 7) throw new Error(`${name} did not pass the frame`);
  return contender(name, pass);
}

const { exports } = instantiateSync<{
  reserve(bytes: number): number;
  lastByteAt(pointer: number, length: number): number;
  lastByte(array: number): number;
  BYTES_ID: WebAssembly.Global;
}>(compile(benchFile('../node_modules/assemblyscript/bin/asc.js'), '-o'), {});
const pointer = exports.reserve(frame.length);

await compare('Passing a 640×480 RGBA frame', [
  checked('direct write', () => {
    new Uint8Array((exports.memory as WebAssembly.Memory).buffer).set(frame, pointer);
    return exports.lastByteAt(pointer, frame.length);
  }),
  checked("the loader's __newArray", () => exports.lastByte(exports.__newArray(exports.BYTES_ID.value, frame))),
  await peer('as-bind', () => {
    const transform = requirePeer.resolve('as-bind/dist/transform.cjs.js');
    const module = compile(realpathSync(peerFile('assemblyscript/bin/asc')), '-b', '--transform', transform);
    const bound = requirePeer('as-bind/dist/as-bind.cjs.js').instantiateSync(module, {});
    return checked('as-bind', () => bound.exports.lastByte(frame));
  }),
]);
