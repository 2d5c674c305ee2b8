import { allocateStruct } from '../../arena';
import { halvePlane } from '../../image/octaves';
import { Plane } from '../../image/plane';
import { Random } from '../../random';
import { DEGREES } from '../../rotation/rotation';
import { createHead, Head } from '../head';
import { blur, cover, coverOutside, exposeAtRandom, smearOutside } from './degrade';

/** What is known of the face in a tile. Places are in tile pixels from its centre. */
@unmanaged
export class TileLabel extends Head {
  boxX: f64;
  boxY: f64;
  boxSize: f64;
  /** The photo's edges. */
  left: f64;
  top: f64;
  right: f64;
  bottom: f64;
}

/** One training picture: its pixels, the head in it, and where the cascade starts. */
@unmanaged
export class Scene {
  plane: Plane;
  truth: Head;
  head: Head;
}

/** The tile as it is, from its own box. */
export function plainScene(tile: Plane, label: TileLabel): Scene {
  const scene = allocateStruct<Scene>();
  scene.plane = tile;
  scene.truth = label.clone();
  scene.head = createHead(label.boxX, label.boxY, label.boxSize);
  return scene;
}

function occlude(scene: Scene, texture: Plane, random: Random): void {
  const truth = scene.truth;
  const size = truth.size;
  const masked = random.chance(0.35);
  const x = truth.centreX + size * (masked ? random.uniform(-0.1, 0.1) : random.uniform(-0.6, 0.6));
  const y = truth.centreY + size * (masked ? random.uniform(0.35, 0.55) : random.uniform(-0.6, 0.6));
  const across = size * (masked ? random.uniform(0.35, 0.75) : random.uniform(0.08, 0.33));
  const down = size * random.uniform(masked ? 0.15 : 0.08, 0.33);
  const grey = random.chance(0.15) ? 0 : random.below(256);
  cover(scene.plane, x - across, y - down, x + across, y + down, random.chance(0.5) ? texture : null, grey);
}

function degrade(scene: Scene, random: Random): void {
  const truth = scene.truth;
  while (truth.size > 34 && random.chance(0.14)) {
    scene.plane = halvePlane(scene.plane);
    truth.centreX /= 2;
    truth.centreY /= 2;
    truth.size /= 2;
  }
  while (random.chance(0.2)) {
    blur(scene.plane);
    truth.centreX -= 0.5;
    truth.centreY -= 0.5;
  }
  exposeAtRandom(scene.plane, random);
}

/** As many faces are cut as tightly as the sets of tight crops, or a forest would learn that a border means a pose. */
function cropTightly(scene: Scene, random: Random): void {
  const truth = scene.truth;
  const loosest = random.uniform(0.1, 0.7);
  const x = truth.centreX + 0.12 * truth.size * truth.at(0, 2);
  const left = x - truth.size * (0.42 + random.uniform(0, loosest));
  const right = x + truth.size * (0.42 + random.uniform(0, loosest));
  const top = truth.centreY - truth.size * (0.4 + random.uniform(0, loosest + 0.2));
  const bottom = truth.centreY + truth.size * (0.52 + random.uniform(0, loosest));
  if (random.chance(0.3)) smearOutside(scene.plane, left, top, right, bottom);
  else coverOutside(scene.plane, left, top, right, bottom, null);
}

/** A start as a box from some detector would give it. Rolling the start is the same as rolling the picture. */
function startFromBox(scene: Scene, random: Random): void {
  const truth = scene.truth;
  const head = scene.head;
  const spread = random.chance(0.15) ? 1.6 : 1;
  const forward = random.uniform(-0.1, 0.18);
  head.centreX = truth.centreX + truth.size * (forward * truth.at(0, 2) + 0.06 * spread * random.normal());
  head.centreY = truth.centreY + truth.size * (0.055 - forward * truth.at(1, 2) + 0.07 * spread * random.normal());
  head.size = truth.size * 0.98 * Math.exp(0.12 * spread * random.normal());
  const roll = random.chance(0.25) ? random.uniform(-55, 55) : 10 * random.normal();
  head.turn(0, 0, roll / DEGREES);
}

/** Changes the tile at random. `texture` is another photo's tile; `hardship` scales how often the face is covered or cut. */
export function variedScene(tile: Plane, label: TileLabel, texture: Plane, hardship: f64, random: Random): Scene {
  const scene = plainScene(tile, label);
  if (random.chance(0.25)) smearOutside(tile, label.left, label.top, label.right, label.bottom);
  else if (!random.chance(0.35 * hardship))
    coverOutside(tile, label.left, label.top, label.right, label.bottom, texture);
  if (random.chance(0.25 * hardship)) occlude(scene, texture, random);
  degrade(scene, random);
  if (random.chance(0.15 * hardship)) cropTightly(scene, random);
  startFromBox(scene, random);
  return scene;
}

/** Moves a state by about `degrees` on each axis, and by as much in place and size. */
export function shake(head: Head, degrees: f64, random: Random): void {
  const radians = degrees / DEGREES;
  head.turn(radians * random.normal(), radians * random.normal(), radians * random.normal());
  head.centreX += head.size * 0.005 * degrees * random.normal();
  head.centreY += head.size * 0.005 * degrees * random.normal();
  head.size *= Math.exp(0.008 * degrees * random.normal());
}
