import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { HeadPoseError, OutputError } from '../errors.js';
import { causeOf } from './read-file.js';

export function writeFailed(path: string, cause: unknown): OutputError {
  return new OutputError('WRITE_FAILED', `${path} could not be written: ${causeOf(cause)}.`, { cause });
}

/** `fill` writes a temporary file, which then takes the place of `path`. If it fails, the old file stays whole. */
export async function replaceFile(path: string, fill: (temporary: string) => Promise<unknown>): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    const old = await stat(path).catch(() => undefined);
    // A device or a pipe must be written to, never replaced.
    if (old && !old.isFile()) await fill(path);
    // The library's own write takes a short count, as on a full disk, for success.
    else await writeFileAtomic(path, '', { tmpfileCreated: fill });
  } catch (cause) {
    throw cause instanceof HeadPoseError ? cause : writeFailed(path, cause);
  }
}

/** Writes a file atomically, and makes its folder. */
export function saveFile(path: string, content: Uint8Array | string): Promise<void> {
  return replaceFile(path, (temporary) => writeFile(temporary, content));
}
