import { open } from 'node:fs/promises';
import { messageOf } from '../errors.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a file stands where its path needs a folder',
  EEXIST: 'a file stands where its path needs a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
};

/** A system error in plain words. */
export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error).trim().split('\n')[0];
}

/** Resolves to `undefined` for a file or a pipe that holds more than `limit` bytes. */
export async function readUpTo(path: string | URL, limit: number): Promise<Buffer | undefined> {
  const file = await open(path);
  try {
    const stats = await file.stat();
    if (stats.isFile()) return stats.size > limit ? undefined : await file.readFile();
    const bytes = Buffer.concat(await file.createReadStream({ end: limit, autoClose: false }).toArray());
    return bytes.length > limit ? undefined : bytes;
  } finally {
    await file.close();
  }
}
