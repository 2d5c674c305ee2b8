/** Holds a 1920×1080 RGBA frame. A larger photo's buffer is let go. */
const MAX_SPARE_BYTES = 2 ** 23;

/** Buffers that came back from workers. Filling fresh memory costs several times as much, in page faults. */
export class SpareBuffers {
  readonly #buffers: ArrayBuffer[] = [];

  constructor(private readonly capacity: number) {}

  copyOf(bytes: Uint8Array): Uint8Array {
    const spare = this.#buffers.pop();
    const fits = spare !== undefined && spare.byteLength >= bytes.length;
    const copy = fits ? new Uint8Array(spare, 0, bytes.length) : new Uint8Array(bytes.length);
    copy.set(bytes);
    return copy;
  }

  keep(buffer: ArrayBuffer): void {
    if (buffer.byteLength <= MAX_SPARE_BYTES && this.#buffers.length < this.capacity) this.#buffers.push(buffer);
  }
}
