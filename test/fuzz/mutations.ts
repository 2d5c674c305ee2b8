// Changes to a model file that keep its length field and checksum right, so that they reach the validators and kernels.
import fc from 'fast-check';
import { checksumOf, decodeModel, encodeModel } from '../../dist/model/file.js';
import { ARRAY_TYPES, type ArrayType, type ModelContent, type NumberArray } from '../../dist/model/model.js';
import { between, mostly, uniform, wrongValue } from './inputs';

const CHECKSUM_WORD = 3;

/** Arrays, settings and places are picked by an index, modulo how many there are. */
const index = fc.nat(2 ** 20);
const value = fc.oneof(
  between(-2, 17),
  between(0, 255),
  between(0, 6000),
  uniform(-4, 4),
  fc.integer(),
  fc.constantFrom(127, 128, 255, 256, 32_767, 32_768, 65_535, 2 ** 31 - 1, 2 ** 31, -1),
  fc.constantFrom(999_999, -999_999, 1e-40, 3e38, -3e38, Infinity, -Infinity, NaN),
);

const mutation = fc.oneof(
  { arbitrary: fc.record({ does: fc.constant('set'), index, at: index, value }), weight: 8 },
  { arbitrary: fc.record({ does: fc.constant('fill'), index, value }), weight: 3 },
  { arbitrary: fc.record({ does: fc.constant('nudge'), index, at: index, by: between(-2, 2) }), weight: 3 },
  fc.record({ does: fc.constant('rotate'), index, by: index }),
  fc.record({ does: fc.constant('resize'), index, by: between(-17, 17) }),
  fc.record({
    does: fc.constant('reshape'),
    index,
    shape: fc.tuple(fc.constantFrom(16, 32, 48, 272), between(1, 8), fc.constantFrom(1, 3, 6)),
  }),
  fc.oneof(
    fc.record({
      does: fc.constant('retype'),
      index,
      type: fc.constantFrom(...(Object.keys(ARRAY_TYPES) as ArrayType[])),
    }),
    fc.record({ does: fc.constant('drop'), index }),
  ),
  fc.record({ does: fc.constant('setting'), index, value: mostly(value, wrongValue, 3) }),
);
type Mutation = typeof mutation extends fc.Arbitrary<infer Value> ? Value : never;

export interface Damage {
  mutations: Mutation[];
  /** Overwrites bytes of the encoded file, mostly in its preamble and header. */
  bytes: [at: number, byte: number][];
}

const byteEdit = fc.tuple(fc.oneof(fc.nat(24), fc.nat(1500), index), fc.oneof(fc.nat(255), between(0x30, 0x39)));

export const damages: fc.Arbitrary<Damage> = mostly(
  fc.record({ mutations: fc.array(mutation, { minLength: 1, maxLength: 4 }), bytes: fc.constant([]) }),
  fc.record({ mutations: fc.constant([]), bytes: fc.array(byteEdit, { minLength: 1, maxLength: 3 }) }),
  6,
);

/** The array's values from `first` on, repeated up to `length`. */
function repeated(array: NumberArray, length: number, first = 0): NumberArray {
  const copy = new (array.constructor as Uint8ArrayConstructor)(Math.max(length, 0));
  for (let at = 0; at < copy.length; at++) copy[at] = array[(first + at) % array.length];
  return copy;
}

/** Gives a boosted forest another shape and arrays to match, which no single edit would. */
function reshape(arrays: ModelContent['arrays'], index: number, [trees, depth, outputs]: number[]): void {
  const forests = Object.keys(arrays).flatMap((name) => /^(.*)\.shape$/.exec(name)?.[1] ?? []);
  const forest = forests[index % forests.length];
  const tests = trees * depth;
  const lengths = { firsts: tests, seconds: tests, thresholds: tests, scales: outputs, floors: trees / 16 };
  for (const [part, length] of Object.entries({ ...lengths, leaves: trees * 2 ** depth * outputs })) {
    const name = `${forest}.${part}`;
    if (arrays[name]) arrays[name] = repeated(arrays[name], length);
  }
  if (forest) arrays[`${forest}.shape`] = Int32Array.of(trees, depth, outputs);
}

function mutate({ arrays, metadata: { settings } }: ModelContent, change: Mutation): void {
  const names = Object.keys(change.does === 'setting' ? settings : arrays);
  const name = names[change.index % names.length];
  const array = arrays[name];
  if (change.does === 'set') array[change.at % array.length] = change.value;
  else if (change.does === 'fill') array.fill(change.value);
  else if (change.does === 'nudge') array[change.at % array.length] += change.by;
  else if (change.does === 'rotate') arrays[name] = repeated(array, array.length, change.by);
  else if (change.does === 'resize') arrays[name] = repeated(array, array.length + change.by);
  else if (change.does === 'reshape') reshape(arrays, change.index, change.shape);
  else if (change.does === 'retype') arrays[name] = new ARRAY_TYPES[change.type](array);
  else if (change.does === 'drop') delete arrays[name];
  else settings[name] = typeof change.value === 'bigint' ? String(change.value) : change.value;
}

export function damaged(file: Uint8Array, { mutations, bytes }: Damage): Uint8Array {
  const model = decodeModel(file);
  for (const change of mutations) mutate(model, change);
  const encoded = encodeModel(model);
  for (const [at, byte] of bytes) encoded[at % encoded.length] = byte;
  const words = new Uint32Array(encoded.buffer);
  words[CHECKSUM_WORD] = checksumOf(words);
  return encoded;
}
