/** A shipped file that a bundle holds as base64. It passes for the URL that it stands in for. */
export interface EmbeddedFile extends URL {
  read(): Promise<Uint8Array>;
}

export function embeddedFile(name: string, load: () => Promise<{ default: string }>): EmbeddedFile {
  async function read(): Promise<Uint8Array> {
    const text = atob((await load()).default);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  }
  return Object.assign(new URL(`embedded:${name}`), { read });
}
