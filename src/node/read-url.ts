import { readUrl as fetchUrl } from '../model/fetch-url.js';
import { causeOf, readUpTo } from './read-file.js';

/** Node's `fetch` reads no files, so paths and file: URLs go to the file system. */
export async function readUrl(url: string | URL, limit: number): Promise<Uint8Array | undefined> {
  const text = String(url);
  if (/^(https?|data|blob):/i.test(text)) return fetchUrl(url, limit);
  return readUpTo(/^file:/i.test(text) ? new URL(text) : text, limit).catch((cause: unknown) => {
    throw new Error(causeOf(cause), { cause });
  });
}
