import { join } from 'node:path';
import sharp from 'sharp';
import { readFaceTable, type FaceRow } from '../../dist/node/index.js';
import type { Box, RgbImage } from '../adapters/adapter.js';
import { dataFolder, fixture } from './inputs.js';

export interface Scene {
  image: RgbImage;
  /** With its box in the image's pixels. */
  face: FaceRow;
}

/** Every `step`th face of AFLW2000, on which nothing was tuned; without a data folder, the fixtures. */
export async function testFaces(step: number): Promise<FaceRow[]> {
  if (!dataFolder) return readFaceTable(fixture('faces.csv'));
  const rows = await readFaceTable(join(dataFolder, 'tables/aflw2000.csv'), { root: dataFolder });
  return rows.filter((_, index) => index % step === 0);
}

/** A frame with the face `faceHeight` pixels tall near its centre. Clutter fills the rest. */
export async function sceneOf(face: FaceRow, faceHeight = 160, width = 640, height = 480): Promise<Scene> {
  const scale = faceHeight / face.box.height;
  const size = await sharp(face.image).metadata();
  const [across, down] = [size.width, size.height].map((side) => Math.round(side * scale));
  const photo = await sharp(face.image).resize(across, down).png({ compressionLevel: 0 }).toBuffer();
  const scaled: Box = { ...face.box };
  for (const side of ['x', 'y', 'width', 'height'] as const) scaled[side] *= scale;
  const left = Math.round((width - scaled.width) / 2 - scaled.x);
  const top = Math.round((height - scaled.height) / 2 - scaled.y);
  const [cutLeft, cutTop] = [Math.max(-left, 0), Math.max(-top, 0)];
  const shown = { width: Math.min(across, width - left) - cutLeft, height: Math.min(down, height - top) - cutTop };
  const input = await sharp(photo)
    .extract({ left: cutLeft, top: cutTop, ...shown })
    .toBuffer();
  const data = await sharp(await backdrop(), { raw: BACKDROP })
    .resize(width, height, { fit: 'fill' })
    .composite([{ input, left: left + cutLeft, top: top + cutTop }])
    .removeAlpha()
    .raw()
    .toBuffer();
  const box = { ...scaled, x: scaled.x + left, y: scaled.y + top };
  return { image: { data, width, height, format: 'rgb' }, face: { ...face, box } };
}

const BACKDROP = { width: 512, height: 320, channels: 3 } as const;
let backdropPixels: Promise<Buffer> | undefined;

/** The astronaut's suit and helmet: clutter without a face, since a blank frame would flatter a cascade. */
function backdrop(): Promise<Buffer> {
  const below = { left: 0, top: 192, width: BACKDROP.width, height: BACKDROP.height };
  return (backdropPixels ??= sharp(fixture('astronaut.jpg')).extract(below).raw().toBuffer());
}

/** Two seconds of a 640×480 camera that pans to and fro over one face, at 30 frames a second. It loops smoothly. */
export async function panningClip(face: FaceRow): Promise<RgbImage[]> {
  const { image } = await sceneOf(face, 160, 800, 560);
  return Array.from({ length: 60 }, (_, frame) => {
    const phase = (2 * Math.PI * frame) / 60;
    const [left, top] = [80 + 80 * Math.sin(phase), 40 + 40 * Math.cos(phase)].map(Math.round);
    const row = (_: unknown, y: number) => image.data.subarray(3 * ((top + y) * 800 + left)).subarray(0, 3 * 640);
    return { data: Buffer.concat(Array.from({ length: 480 }, row)), width: 640, height: 480, format: 'rgb' };
  });
}

/** A 1920×1080 photo with `count` faces in a 10 × 5 grid. */
export async function crowdOf(faces: FaceRow[], count: number): Promise<RgbImage> {
  const [nextFace, raw] = [cycle(faces), { width: 192, height: 216, channels: 3 as const }];
  const tile = async (_: unknown, place: number) => {
    const { image } = await sceneOf(nextFace(), 110, raw.width, raw.height);
    return {
      input: image.data as Buffer,
      raw,
      left: (place % 10) * raw.width,
      top: Math.floor(place / 10) * raw.height,
    };
  };
  const data = await sharp({ create: { width: 1920, height: 1080, channels: 3, background: 'grey' } })
    .composite(await Promise.all(Array.from({ length: count }, tile)))
    .removeAlpha()
    .raw()
    .toBuffer();
  return { data, width: 1920, height: 1080, format: 'rgb' };
}

/** Hands out the items in turn, for ever, so that no contender works on one warm image. */
export function cycle<Item>(items: readonly Item[]): () => Item {
  let next = 0;
  return () => items[next++ % items.length];
}
