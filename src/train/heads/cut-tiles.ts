// The worker's side of loading training heads.
import { boxOfHead, placeOfHeadIn } from '../../cascade/head-box.js';
import { PLANS } from '../../cascade/quality.js';
import { messageOf, UsageError } from '../../errors.js';
import { checkBox, intersectionArea, intersectionOverUnion, placeOfBox, type Box } from '../../input/box.js';
import type { Frame } from '../../input/image.js';
import { decodeModel } from '../../model/file.js';
import type { FaceRow } from '../../node/face-row.js';
import type { SamplingKernels } from '../../wasm/cascade-sampling.js';
import { Cascade, type CascadeKernels } from '../../wasm/cascade.js';
import { Engine } from '../../wasm/engine.js';
import { cutTile, type HeadTiles, type TileFace } from '../../wasm/head-tiles.js';
import { poseOfAngles } from '../../wasm/rotation.js';
import { trainingEngine } from '../engine.js';
import { mapPhotos } from './each-photo.js';

type TileEngine = Engine<SamplingKernels & CascadeKernels>;

export interface TilePhoto {
  image: string;
  /** The photo's faces, each with its place among the tiles. */
  faces: { row: FaceRow; tile: number }[];
  /** The place for a tile of the photo's background. */
  background?: number;
}

export interface TileJob {
  photos: TilePhoto[];
  tiles: HeadTiles;
  backgrounds?: HeadTiles;
  /** A cascade model that supplies what the rows leave out. */
  base?: Uint8Array;
  seed: number;
}

/** Below this, the base's word is not taken, and a bare box is left out. Such faces teach a detector to see things. */
const MIN_LABEL_CONFIDENCE = 0.1;

function labelFace(engine: TileEngine, frame: Frame, row: FaceRow, base?: Cascade): TileFace | undefined {
  const { box } = row;
  const complete = row.head && row.yaw !== undefined && row.pitch !== undefined && row.roll !== undefined;
  const guess = complete ? undefined : base?.estimate(frame, placeOfBox(box));
  const trusted =
    guess && guess.confidence >= MIN_LABEL_CONFIDENCE && intersectionOverUnion(boxOfHead(guess), box) > 0.5;
  if (row.yaw === undefined && !trusted) return undefined;
  const { yaw = guess?.pose.yaw ?? 0, pitch = guess?.pose.pitch ?? 0, roll = guess?.pose.roll ?? 0 } = row;
  const pose = engine.scratch(() => poseOfAngles(engine, { yaw, pitch, roll }));
  return { box, head: row.head ?? (trusted ? guess.place : placeOfHeadIn(box, pose)), quaternion: pose.quaternion };
}

/** A random square that touches no face, if one turns up. */
function backgroundBox(engine: TileEngine, frame: Frame, faces: Box[], seed: number, stream: number): Box | undefined {
  return engine.scratch(() => {
    const random = engine.kernels.createRandom(seed, stream);
    const below = (limit: number): number => engine.kernels.randomBelow(random, Math.max(Math.floor(limit), 1));
    for (let attempt = 0; attempt < 8; attempt++) {
      const side = 24 + below(Math.min(frame.width, frame.height) / 3);
      const box = { x: below(frame.width - side), y: below(frame.height - side), width: side, height: side };
      if (faces.every((face) => intersectionArea(face, box) === 0)) return box;
    }
    return undefined;
  });
}

function checkRow(row: FaceRow, frame: Frame): void {
  try {
    checkBox(row.box, frame);
    if (row.head)
      checkBox(
        {
          x: row.head.x - row.head.size / 2,
          y: row.head.y - row.head.size / 2,
          width: row.head.size,
          height: row.head.size,
        },
        frame,
      );
  } catch (cause) {
    throw new UsageError('INVALID_BOX', `${row.origin ?? row.image}: ${messageOf(cause)}`, { cause });
  }
}

export async function cutTiles({ photos, tiles, backgrounds, base, seed }: TileJob): Promise<void> {
  const engine: TileEngine = await trainingEngine();
  const labeller = base && new Cascade(new Engine(engine.module), decodeModel(base), PLANS.balanced);
  await mapPhotos(photos, (frame, { faces, background }) => {
    for (const { row, tile } of faces) {
      checkRow(row, frame);
      const face = labelFace(engine, frame, row, labeller);
      if (face) cutTile(engine, frame, face, tiles, tile);
    }
    if (!backgrounds || background === undefined) return;
    const box = backgroundBox(
      engine,
      frame,
      faces.map(({ row }) => row.box),
      seed,
      background,
    );
    if (box) cutTile(engine, frame, { box, head: placeOfBox(box), quaternion: [0, 0, 0, 1] }, backgrounds, background);
  });
}
