// Draws docs/images/methods.jpg: each method's result on the fixture portraits. Usage: node scripts/draw-methods.js
import sharp from 'sharp';
import { createHeadPose } from '../dist/index.js';
import { withFaces } from '../dist/node/draw-image.js';
import { readImage } from '../dist/node/index.js';
import { createPatchForest } from '../dist/patch-forest/index.js';
import { createSegmenter } from '../dist/segmentation/index.js';

const SIDE = 300;
const HEADS = { astronaut: { left: 114, top: 0, side: 220 }, hopper: { left: 55, top: 0, side: 420 } };
const PANELS = [
  { name: 'astronaut', create: createHeadPose },
  { name: 'hopper', create: createHeadPose, roll: -20, options: { cube: true, box: false } },
  { name: 'astronaut', create: createSegmenter },
  { name: 'hopper', create: createPatchForest },
];

async function panel({ name, create, roll = 0, options }, index) {
  const { left, top, side } = HEADS[name];
  const head = await sharp(`fixtures/${name}.jpg`).extract({ left, top, width: side, height: side }).toBuffer();
  const turned = await sharp(head).rotate(roll, { background: '#222' }).toBuffer();
  const image = await readImage(await sharp(turned).resize(SIDE).png().toBuffer());
  const drawing = await withFaces(image, (await create()).estimate(image), options);
  return { input: await drawing.png().toBuffer(), left: index * SIDE, top: 0 };
}

await sharp({ create: { width: PANELS.length * SIDE, height: SIDE, channels: 3, background: '#222' } })
  .composite(await Promise.all(PANELS.map(panel)))
  .jpeg({ quality: 85, mozjpeg: true })
  .toFile('docs/images/methods.jpg');
