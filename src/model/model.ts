import { ModelError } from '../errors.js';
import { describeValue, type Rule } from '../input/options.js';

export const MODEL_KINDS = ['cascade', 'detector', 'patch-forest', 'segmentation'] as const;
export type ModelKind = (typeof MODEL_KINDS)[number];

export const ARRAY_TYPES = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;
export type ArrayType = keyof typeof ARRAY_TYPES;
export type ArrayOf<Type extends ArrayType> = (typeof ARRAY_TYPES)[Type]['prototype'];
export type NumberArray = ArrayOf<ArrayType>;

export interface ModelMetadata {
  /** What the trainer was set to, and whatever inference must know of it. */
  settings: Record<string, unknown>;
  /** What the model was trained on. */
  data: string;
  /** The terms that the weights inherit from that data. */
  terms: string;
}

export interface ModelContent {
  kind: ModelKind;
  metadata: ModelMetadata;
  arrays: Record<string, NumberArray>;
}

export function arrayTypeOf(array: NumberArray): ArrayType {
  const types = Object.keys(ARRAY_TYPES) as ArrayType[];
  return types.find((type) => ARRAY_TYPES[type].name === array[Symbol.toStringTag]) as ArrayType;
}

/** A decoded file. Its content is untrusted: each method validates what its kernels will index by, once, at load. */
export class Model implements ModelContent {
  constructor(
    readonly name: string,
    readonly formatVersion: number,
    readonly kind: ModelKind,
    readonly metadata: ModelMetadata,
    readonly arrays: Record<string, NumberArray>,
  ) {}

  /** Throws unless `condition` holds. `fault` completes "… is corrupt:". */
  check(condition: boolean, fault: string): void {
    if (!condition) throw corruptModel(this.name, fault);
  }

  array<Type extends ArrayType>(name: string, type: Type, length?: number): ArrayOf<Type> {
    this.check(Object.hasOwn(this.arrays, name), `it has no array "${name}"`);
    const array = this.arrays[name];
    this.check(arrayTypeOf(array) === type, `"${name}" holds ${arrayTypeOf(array)}, expected ${type}`);
    this.check(array.length === (length ?? array.length), `"${name}" holds ${array.length} values, expected ${length}`);
    return array;
  }

  setting<Value = number>(name: string, rule: Rule): Value {
    const value = this.metadata.settings[name];
    this.check(rule.accepts(value), `its setting ${name} is ${describeValue(value)}, expected ${rule.expected}`);
    return value as Value;
  }
}

export function corruptModel(name: string, fault: string): ModelError {
  return new ModelError('MODEL_CORRUPT', `${name} is corrupt: ${fault}.`);
}
