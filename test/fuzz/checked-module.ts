// Adds a bounds check to every load and store of a built module, so that what is fuzzed is the code that ships.
// Binaryen's own instrumentation skips SIMD lane accesses and bulk memory, so this rewrites the module's text.
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import binaryen from 'binaryen';

const PAGE = 4096;
const ARENA_LIMIT = 2 ** 29;
const GUARD = readFileSync(new URL('guard.wat', import.meta.url), 'utf8');

/** Such as `(i32.load8_u offset=2`, `(v128.load8x8_u` or `(v128.store64_lane align=1 0`. */
const ACCESS = /\((([ifv](\d+))\.(load|store)(\d+)?(?:x(\d+))?\w*(?: offset=(\d+))?(?: align=\d+)?(?: \d+)?)/g;

function find(text: string, pattern: RegExp): string[] {
  const match = pattern.exec(text);
  assert(match, `the module's text has no ${pattern}`);
  return match.slice(1);
}

function nameOf(instruction: string): string {
  return `$checked.${instruction.replaceAll(' ', '.')}`;
}

/** A function that checks the address, and then does what the instruction does. */
function wrapperOf([
  ,
  instruction,
  type,
  typeBits,
  verb,
  bits = typeBits,
  lanes = '1',
  offset = '0',
]: string[]): string {
  const takesValue = verb === 'store' || instruction.includes('_lane');
  return `(func ${nameOf(instruction)} (param i32 ${takesValue ? type : ''}) (result ${verb === 'load' ? type : ''})
    (call $check (i32.add (local.get 0) (i32.const ${offset})) (i32.const ${(Number(bits) * Number(lanes)) / 8}))
    (${instruction} (local.get 0) ${takesValue ? '(local.get 1)' : ''}))`;
}

function checkAccesses(text: string): string {
  const wrappers = new Set(Array.from(text.matchAll(ACCESS), wrapperOf));
  const checked = text
    .replace(ACCESS, (_, instruction) => `(call ${nameOf(instruction)}`)
    .replace(/\((memory\.(?:fill|copy))/g, (_, instruction) => `(call ${nameOf(instruction)}`);
  assert.doesNotMatch(checked, /\(\w+\.(load|store|atomic|init)/);
  return `${checked}${[...wrappers].join('\n')}`;
}

function countTurns(text: string): string {
  return text.replace(/\(loop\b.*/g, (loop) => `${loop} (call $countTurn)`);
}

/** Puts the guard's allocator in the arena's place, and its table between the static data and the first block. */
function guardArena(text: string, firstMark: number): string {
  const exported = (name: string): string => find(text, new RegExp(`\\(export "${name}" \\(func (\\S+?)\\)`))[0];
  const allocate = exported('allocate');
  const [top] = find(text.slice(text.indexOf(`\n (func ${exported('arenaMark')} `)), /global\.get (\S+?)\)/);
  const [start] = find(text, /\(start (\S+?)\)/);
  assert.equal(text.match(/\(memory\.grow/g)?.length, 1, 'allocate() was inlined, which hides it from the guard');
  const owners = Math.ceil(firstMark / PAGE) * PAGE;
  const firstBlock = owners + (ARENA_LIMIT / PAGE) * 4;
  const renamed = text
    .replaceAll(`\n (func ${allocate} `, () => '\n (func $plainAllocate ')
    .replace(/(?<=\((?:call|func) )[^\s)]+/g, (name) => (name === allocate ? '$guardedAllocate' : name))
    .replace(/(?<=\(global(?:\.[gs]et)? )[^\s)]+/g, (name) => (name === top ? '$top' : name))
    .replace(/(?<=\(memory \S+ )\d+/, String(Math.ceil(firstBlock / 2 ** 16)))
    .replace(`(start ${start})`, () => '(start $guardedStart)');
  return `${renamed}${GUARD}
    (global $owners i32 (i32.const ${owners}))
    (global $limit i32 (i32.const ${ARENA_LIMIT}))
    (func $guardedStart
      (call $own (i32.const 0) (i32.const ${owners}) (global.get $staticEnd))
      (call ${start})
      (global.set $top (i32.const ${firstBlock})))
    (global $staticEnd i32 (i32.const ${firstMark}))`;
}

/** The module with bounds checks: an access outside a live block of the arena traps, and so does an endless loop. */
export function checkedModule(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { abort() {} } });
  const plain = binaryen.readBinary(bytes);
  const fields = plain.emitText().replace(/\)\s*$/, '');
  const checked = binaryen.parseText(
    `${guardArena(checkAccesses(countTurns(fields)), (exports.arenaMark as () => number)())})`,
  );
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MutableGlobals } = binaryen.Features;
  checked.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt | MutableGlobals);
  // Node 20 inlines nothing, and a call for each access would be most of the fuzzer's time.
  binaryen.setAlwaysInlineMaxSize(40);
  binaryen.setDebugInfo(true);
  checked.runPasses(['inlining']);
  return new WebAssembly.Module(new Uint8Array(checked.emitBinary()));
}
