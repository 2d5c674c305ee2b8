import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { saveFile } from '../node/write-file.js';

/** Keeps finished steps on disk, under a digest of all that decides them, so that another run never picks them up. */
export class Checkpoint {
  readonly #digest = createHash('sha256');

  constructor(private readonly folder: string | undefined) {}

  /** Makes later steps depend on `input`: pixels, or anything that JSON can hold. */
  dependOn(input: unknown): void {
    this.#digest.update(ArrayBuffer.isView(input) ? (input as Uint8Array) : JSON.stringify(input));
  }

  async step<Result>(name: string, compute: () => Promise<Result>): Promise<Result> {
    if (this.folder === undefined) return compute();
    const file = join(this.folder, `${this.#digest.copy().update(name).digest('hex').slice(0, 24)}.step`);
    const saved = await readFile(file).then(deserialize).catch(noStep);
    if (saved !== undefined) return saved as Result;
    const result = await compute();
    await saveFile(file, serialize(result));
    return result;
  }
}

/** A step that is missing or unreadable is computed again. */
function noStep(): undefined {
  return undefined;
}
