/** Resolves to `undefined` for a file that is said to hold more than `limit` bytes. */
export async function readUrl(url: string | URL, limit: number): Promise<Uint8Array | undefined> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  if (Number(response.headers.get('content-length')) > limit) return void (await response.body?.cancel());
  return new Uint8Array(await response.arrayBuffer());
}
