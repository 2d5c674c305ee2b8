import { readUrl } from '#read-url';
import { EngineError, messageOf, ModelError, UsageError } from '../errors.js';
import { describeValue } from '../input/options.js';
import type { EmbeddedFile } from './embedded.js';

/** Where a model or module comes from: a URL (in Node also a path), or its bytes. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView;

export const MAX_MODEL_BYTES = 2 ** 29;

export interface NamedBytes {
  bytes: Uint8Array;
  /** What error messages call it. */
  name: string;
}

/** `role` names bytes that came without a URL. */
export async function readSource(source: Source, role: string): Promise<NamedBytes> {
  const tag = Object.prototype.toString.call(source);
  if (typeof source === 'string' || tag === '[object URL]') {
    const name = String(source).startsWith('data:') ? role : String(source);
    const reading = (source as Partial<EmbeddedFile>).read?.() ?? readUrl(source as string | URL, MAX_MODEL_BYTES);
    const bytes = await reading.catch((cause: unknown) => {
      throw new EngineError('LOAD_FAILED', `${name} could not be loaded: ${messageOf(cause)}.`, { cause });
    });
    if (!bytes) throw new ModelError('MODEL_TOO_LARGE', `${name} is past the limit of ${MAX_MODEL_BYTES} bytes.`);
    return { bytes, name };
  }
  // A detached buffer has no length, and refuses new views.
  if ((source as ArrayBuffer | undefined)?.byteLength === 0) return { bytes: new Uint8Array(), name: role };
  if (ArrayBuffer.isView(source)) {
    return { bytes: new Uint8Array(source.buffer, source.byteOffset, source.byteLength), name: role };
  }
  if (tag.endsWith('ArrayBuffer]')) return { bytes: new Uint8Array(source as ArrayBuffer), name: role };
  throw new UsageError('INVALID_OPTION', `${role} must be a URL or bytes, got ${describeValue(source)}.`);
}

/** Says what a file is instead of what it should be, from its first bytes. */
export function describeStart(bytes: Uint8Array): string {
  if (bytes.length === 0) return 'it is empty.';
  const start = String.fromCharCode(...bytes.subarray(0, 9)).replace(/[^ -~]/g, '·');
  if (/^[ ·]*</.test(start)) return `it starts with "${start}". Does the server answer unknown paths with a page?`;
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return 'it is gzipped. Unpack it, or serve it with Content-Encoding.';
  return `it starts with "${start}".`;
}
