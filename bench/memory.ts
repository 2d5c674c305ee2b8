// What large and outsized inputs do to a process's memory. Usage: tsx bench/memory.ts DATA
import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { formatFaceTable } from 'headpose-forest/node';
import sharp from 'sharp';
import type { RgbImage } from './adapters/adapter.js';
import { crowdOf, cycle, sceneOf, testFaces } from './support/frames.js';
import { benchFile, inNewProcess, record, temporaryFile, type Facts } from './support/index.js';

const faces = await testFaces(39);

function measure(title: string, task: 'photo' | 'table' | 'model', file: string, ...caps: string[]): void {
  record(title, inNewProcess<Facts>('--expose-gc', ...caps, benchFile('probes/memory.js'), task, file));
}

function jpegOf({ data, width, height }: RgbImage): Promise<Buffer> {
  return sharp(data, { raw: { width, height, channels: 3 } })
    .jpeg()
    .toBuffer();
}

for (const [width, height] of [
  [2740, 1825],
  [8660, 5774],
]) {
  const photo = await jpegOf((await sceneOf(faces[0], height / 3, width, height)).image);
  measure(`A photo of ${Math.round((width * height) / 1e6)} megapixels`, 'photo', temporaryFile(photo));
}
for (const count of [5, 50]) {
  measure(`${count} faces at 1920×1080`, 'photo', temporaryFile(await jpegOf(await crowdOf(faces, count))));
}
for (const length of [20_000, 200_000]) {
  const table = formatFaceTable(Array.from({ length }, cycle(faces)));
  measure(`A table of ${length} rows`, 'table', temporaryFile(Buffer.from(table)));
}

/** A sparse file, which takes no room on the disk. */
function fileOfLength(start: string, length: number): string {
  const file = temporaryFile(Buffer.from(start, 'latin1'));
  truncateSync(file, length);
  return file;
}

const claimsTooMuch = await jpegOf((await sceneOf(faces[0])).image);
const sizeAt = claimsTooMuch.indexOf(Buffer.from([0xff, 0xc0])) + 5;
for (const offset of [0, 2]) claimsTooMuch.writeUInt16BE(60_000, sizeAt + offset);
const SMALL_HEAP = '--max-old-space-size=64';
measure('A JPEG that claims 3.6 gigapixels', 'photo', temporaryFile(claimsTooMuch), SMALL_HEAP);
measure('A photo file of 2 GiB', 'photo', fileOfLength('\xff\xd8', 2 ** 31), SMALL_HEAP);
measure('A model file of 1 GiB', 'model', fileOfLength('HPFM', 2 ** 30), SMALL_HEAP);
measure('A table of 1 GiB', 'table', fileOfLength('image,x,y,width,height\n', 2 ** 30), SMALL_HEAP);
const member = gzipSync(Buffer.alloc(2 ** 26, '\n'));
measure('A gzipped table of 4 GiB', 'table', temporaryFile(Buffer.concat(Array(64).fill(member))), SMALL_HEAP);
