import { createHash } from 'node:crypto';
import { rowsByPhoto, type FaceRow } from '../../node/face-row.js';
import { createHeadTiles, hasTile, tileLabel, tilePixels, type HeadTiles } from '../../wasm/head-tiles.js';
import { chunksOf, type TrainingRun } from '../run.js';
import type { TilePhoto } from './cut-tiles.js';
import type * as tasks from './tasks.js';

export type HeadsRun = Pick<TrainingRun<object, typeof tasks>, 'seed' | 'checkpoint' | 'map' | 'task'>;

export interface Heads {
  tiles: HeadTiles;
  backgrounds?: HeadTiles;
}

/** More would cost memory and teach the judges little. */
const MAX_BACKGROUNDS = 16_384;

/** Cuts a tile around each face. With `negatives`, even none, it also cuts tiles of background. */
export async function loadHeads(
  run: HeadsRun,
  faces: readonly FaceRow[],
  { negatives, base }: { negatives?: readonly string[]; base?: Uint8Array },
): Promise<Heads> {
  const photos: TilePhoto[] = [
    ...rowsByPhoto(faces).map(([image, indices]) => ({
      image,
      faces: indices.map((tile) => ({ row: faces[tile], tile })),
    })),
    ...(negatives ?? []).map((image) => ({ image, faces: [] })),
  ];
  const sources = negatives ? photos.slice(-MAX_BACKGROUNDS) : [];
  sources.forEach((photo, index) => (photo.background = index));
  const heads = { tiles: createHeadTiles(faces.length), backgrounds: negatives && createHeadTiles(sources.length) };
  await run.map('reading photos', chunksOf(photos, 64), (chunk) =>
    run.task('cutTiles', { photos: chunk, ...heads, base, seed: run.seed }),
  );
  for (const tiles of [heads.tiles, heads.backgrounds ?? createHeadTiles(0)]) {
    run.checkpoint.dependOn(tiles.labels);
    for (const index of presentTiles(tiles)) run.checkpoint.dependOn(tilePixels(tiles, index));
  }
  return heads;
}

export function presentTiles(tiles: HeadTiles): number[] {
  return Array.from({ length: tiles.count }, (_, index) => index).filter((index) => hasTile(tiles, index));
}

/** Holds out `share` of the people, or of the photos where people are not named, so that none is on both sides. */
export function heldOutPhotos(faces: readonly FaceRow[], share: number): Set<string> {
  const photos = rowsByPhoto(faces);
  const held = new Set<string>();
  // By position and not by path, so that the model does not depend on where the photos lie.
  photos.forEach(([image, [first]], position) => {
    const key = faces[first].subject ?? `photo ${position}`;
    if (createHash('sha256').update(key).digest().readUInt32LE() < share * 2 ** 32) held.add(image);
  });
  // With very few people the draw may take them all.
  return held.size === photos.length ? new Set() : held;
}

/** A list to draw tiles from, in which a pose `n` times rarer than the commonest stands `n ** rarity` times as often. */
export function urnByPose(tiles: HeadTiles, indices: number[], rarity: number): Uint32Array {
  const cells = indices.map((index) => {
    const [x, y, z, w] = tileLabel(tiles, index);
    const [ahead, nod] = [1 - 2 * (x * x + y * y), 2 * (y * z + w * x)];
    return Math.floor(Math.sqrt(Math.max(1 - ahead, 0)) * 6) * 100 + Math.round(nod * 5);
  });
  const counts = new Map<number, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const commonest = Math.max(...counts.values());
  const copies = (cell: number): number =>
    Math.round(2 * Math.min((commonest / (counts.get(cell) as number)) ** rarity, 12));
  return shared(indices.flatMap((index, at) => Array<number>(copies(cells[at])).fill(index)));
}

export function shared(indices: number[]): Uint32Array {
  const array = new Uint32Array(new SharedArrayBuffer(indices.length * 4));
  array.set(indices);
  return array;
}
