import { readFile } from 'node:fs/promises';
import { readUrl as fetchUrl } from '../model/fetch-url.js';

/** Node's `fetch` reads no files, so paths and file: URLs go to the file system. */
export function readUrl(url: string | URL): Promise<Uint8Array> {
  const text = String(url);
  if (/^(https?|data|blob):/i.test(text)) return fetchUrl(url);
  return readFile(/^file:/i.test(text) ? new URL(text) : text);
}
