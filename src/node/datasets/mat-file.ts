// As much of MATLAB's level 5 format as AFLW2000 uses: little-endian numeric matrices, compressed or not.
import { inflateSync } from 'node:zlib';

const HEADER_BYTES = 128;
const [MATRIX, COMPRESSED] = [14, 15];
const MAX_MATRIX_BYTES = 2 ** 26;
const NUMBER_TYPES: Record<number, (new (buffer: ArrayBuffer) => ArrayLike<number>) | undefined> = {
  1: Int8Array,
  2: Uint8Array,
  3: Int16Array,
  4: Uint16Array,
  5: Int32Array,
  6: Uint32Array,
  7: Float32Array,
  9: Float64Array,
};

interface Element {
  type: number;
  content: Buffer;
}

function* elementsIn(bytes: Buffer): Generator<Element> {
  for (let offset = 0; offset < bytes.length;) {
    const type = bytes.readUInt16LE(offset);
    // Up to four bytes share a word with their tag.
    const smallLength = bytes.readUInt16LE(offset + 2);
    const [start, length] = smallLength ? [offset + 4, smallLength] : [offset + 8, bytes.readUInt32LE(offset + 4)];
    if (start + length > bytes.length) throw new Error('it is cut off');
    const content = bytes.subarray(start, start + length);
    if (type === COMPRESSED) yield* elementsIn(inflateSync(content, { maxOutputLength: MAX_MATRIX_BYTES }));
    else yield { type, content };
    offset = type === COMPRESSED ? start + length : Math.ceil((start + length) / 8) * 8;
  }
}

/** The named matrices' values, column by column. */
export function readMatrices(file: Buffer, names: string[]): number[][] {
  if (file.toString('latin1', HEADER_BYTES - 2, HEADER_BYTES) !== 'IM') throw new Error('it is not a MATLAB 5 file');
  const matrices = [...elementsIn(file.subarray(HEADER_BYTES))]
    .filter(({ type }) => type === MATRIX)
    .map(({ content }) => [...elementsIn(content)]);
  return names.map((wanted) => {
    // Flags, dimensions, name, values.
    const values = matrices.find(([, , name]) => name?.content.toString() === wanted)?.[3];
    const Numbers = values && NUMBER_TYPES[values.type];
    if (!Numbers) throw new Error(`it has no numeric ${wanted}`);
    return Array.from(new Numbers(new Uint8Array(values.content).buffer));
  });
}
