// The model file; docs/model-format.md gives the layout.
import { messageOf, ModelError } from '../errors.js';
import { isRecord } from '../input/options.js';
import { ARRAY_TYPES, arrayTypeOf, corruptModel, Model, MODEL_KINDS } from './model.js';
import type { ArrayType, ModelContent, ModelKind, ModelMetadata, NumberArray } from './model.js';
import { describeStart, MAX_MODEL_BYTES, readSource, type Source } from './source.js';

export const FORMAT_VERSION = 1;

const MAGIC = 'HPFM';
/** The preamble's 32-bit words, after the magic. */
const [VERSION, FILE_LENGTH, CHECKSUM, HEADER_LENGTH] = [1, 2, 3, 4];
const PREAMBLE_BYTES = 20;

type ArrayEntry = [name: string, type: ArrayType, length: number];

interface Header {
  kind: ModelKind;
  metadata: ModelMetadata;
  arrays: ArrayEntry[];
}

function padded(bytes: number): number {
  return Math.ceil(bytes / 16) * 16;
}

/** Of every word after the checksum itself. Each step is reversible, so any one changed word shows. */
export function checksumOf(words: Uint32Array): number {
  let hash = 0;
  for (let index = CHECKSUM + 1; index < words.length; index++) {
    hash = Math.imul(((hash << 5) | (hash >>> 27)) ^ words[index], 0x9e3779b1);
  }
  return hash >>> 0;
}

export function encodeModel({ kind, metadata, arrays }: ModelContent): Uint8Array {
  const entries = Object.entries(arrays).map(([name, array]): ArrayEntry => [name, arrayTypeOf(array), array.length]);
  const header = new TextEncoder().encode(JSON.stringify({ kind, metadata, arrays: entries } satisfies Header));
  let offset = padded(PREAMBLE_BYTES + header.length);
  const file = new Uint8Array(Object.values(arrays).reduce((sum, array) => sum + padded(array.byteLength), offset));
  file.set(new TextEncoder().encode(MAGIC));
  file.set(header, PREAMBLE_BYTES);
  for (const array of Object.values(arrays)) {
    file.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
    offset += padded(array.byteLength);
  }
  const words = new Uint32Array(file.buffer);
  words[VERSION] = FORMAT_VERSION;
  words[FILE_LENGTH] = file.length;
  words[HEADER_LENGTH] = header.length;
  words[CHECKSUM] = checksumOf(words);
  return file;
}

/** Returns the file as words, in a buffer of its own. */
function checkEnvelope(bytes: Uint8Array, name: string): Uint32Array<ArrayBuffer> {
  if (String.fromCharCode(...bytes.subarray(0, MAGIC.length)) !== MAGIC) {
    throw new ModelError('NOT_A_MODEL', `${name} is not a model: ${describeStart(bytes)}`);
  }
  if (bytes.length > MAX_MODEL_BYTES) {
    throw new ModelError('MODEL_TOO_LARGE', `${name} has ${bytes.length} bytes; the limit is ${MAX_MODEL_BYTES}.`);
  }
  if (bytes.length < PREAMBLE_BYTES) throw corruptModel(name, `it is cut off after ${bytes.length} bytes`);
  const words = new Uint32Array(new Uint8Array(bytes).buffer, 0, bytes.length >>> 2);
  if (words[VERSION] > FORMAT_VERSION) {
    const versions = `format version ${words[VERSION]}, and this release reads up to ${FORMAT_VERSION}`;
    throw new ModelError('MODEL_TOO_NEW', `${name} has ${versions}. Upgrade headpose-forest.`);
  }
  if (words[VERSION] === 0) throw corruptModel(name, 'its format version is 0');
  if (words[FILE_LENGTH] !== bytes.length) {
    const cause = bytes.length < words[FILE_LENGTH] ? 'it is cut off' : 'it is too long';
    throw corruptModel(name, `${cause}, with ${bytes.length} bytes of ${words[FILE_LENGTH]}`);
  }
  if (words[CHECKSUM] !== checksumOf(words)) throw corruptModel(name, 'its checksum does not match');
  return words;
}

function isArrayEntry(entry: unknown): boolean {
  if (!Array.isArray(entry)) return false;
  const [name, type, length] = entry as unknown[];
  const knownType = typeof type === 'string' && Object.hasOwn(ARRAY_TYPES, type);
  return typeof name === 'string' && knownType && Number.isInteger(length) && (length as number) >= 0;
}

function isHeader(header: unknown): header is Header {
  if (!isRecord(header) || !isRecord(header.metadata) || !Array.isArray(header.arrays)) return false;
  const { settings, data, terms } = header.metadata;
  const described = isRecord(settings) && typeof data === 'string' && typeof terms === 'string';
  return described && MODEL_KINDS.includes(header.kind as ModelKind) && header.arrays.every(isArrayEntry);
}

function parseHeader(bytes: Uint8Array, name: string): Header {
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw corruptModel(name, `its header is not JSON (${messageOf(error)})`);
  }
  if (!isHeader(header)) throw corruptModel(name, 'its header lacks a known kind, metadata or a list of arrays');
  return header;
}

export function decodeModel(bytes: Uint8Array, name = 'the model'): Model {
  const words = checkEnvelope(bytes, name);
  const headerEnd = PREAMBLE_BYTES + words[HEADER_LENGTH];
  const header = parseHeader(new Uint8Array(words.buffer).subarray(PREAMBLE_BYTES, headerEnd), name);
  let offset = padded(headerEnd);
  const arrays = header.arrays.map(([arrayName, type, length]): [string, NumberArray] => {
    const start = offset;
    offset += padded(length * ARRAY_TYPES[type].BYTES_PER_ELEMENT);
    if (offset > bytes.length) throw corruptModel(name, `its array "${arrayName}" runs past the end`);
    return [arrayName, new ARRAY_TYPES[type](words.buffer, start, length)];
  });
  return new Model(name, words[VERSION], header.kind, header.metadata, Object.fromEntries(arrays));
}

/** Reads and decodes a model; with `kind`, refuses any other. */
export async function loadModel(source: Source, kind?: ModelKind): Promise<Model> {
  const { bytes, name } = await readSource(source, kind ? `the ${kind} model` : 'the model');
  const model = decodeModel(bytes, name);
  if (kind && model.kind !== kind) {
    throw new ModelError('WRONG_MODEL_KIND', `${name} is a ${model.kind} model, expected a ${kind} model.`);
  }
  return model;
}
