import { ImageError } from '../errors.js';
import type { Image } from '../input/image.js';
import { checkMask, invalidMask, MASK_CLASSES, MASK_COLOURS, unknownClass, type Mask } from '../segmentation/mask.js';
import { causeOf, readUpTo } from './read-file.js';
import { MAX_IMAGE_BYTES, readImage } from './read-image.js';
import { saveFile } from './write-file.js';

/** CelebAMask-HQ's masks are known by the start of their palette. */
const CELEBAMASK_PALETTE = [0x000000, 0xcc0000, 0x4c9900, 0xcccc00, 0x3333ff, 0xcc00cc];
/** Its 19 labels as our classes: brows are hair; glasses, ears and neck are skin; what else is worn is background. */
const CELEBAMASK_CLASSES = [0, 1, 4, 1, 3, 3, 2, 2, 1, 1, 5, 5, 5, 2, 0, 0, 0, 1, 0];

const CLASS_COLOURS = MASK_COLOURS.map(([red, green, blue]) => (red << 16) | (green << 8) | blue);
/** A colour further than this from every class's is a blend at an edge, or else a mistake. */
const MAX_COLOUR_DISTANCE = 100;
const STRAY = 255;

/** The colours of an indexed PNG. */
function paletteOf(png: Buffer): number[] | undefined {
  if (png.toString('latin1', 1, 4) !== 'PNG' || png[25] !== 3) return undefined;
  let chunk = 8;
  while (png.toString('latin1', chunk + 4, chunk + 8) !== 'PLTE') chunk += png.readUInt32BE(chunk) + 12;
  return Array.from({ length: png.readUInt32BE(chunk) / 3 }, (_, entry) => png.readUIntBE(chunk + 8 + entry * 3, 3));
}

function colourAt(data: Image['data'], index: number): number {
  return (data[index * 3] << 16) | (data[index * 3 + 1] << 8) | data[index * 3 + 2];
}

/** Calls `valueOf` once for each run of one colour. */
function mapColours({ data, width, height }: Image, valueOf: (colour: number, index: number) => number): Uint8Array {
  const values = new Uint8Array(width * height);
  for (let index = 0, last = -1, value = 0; index < values.length; index++) {
    const colour = colourAt(data, index);
    if (colour !== last) value = valueOf((last = colour), index);
    values[index] = value;
  }
  return values;
}

function nearestClass(colour: number): [part: number, distance: number] {
  const channels = [colour >> 16, (colour >> 8) & 255, colour & 255];
  const squares = MASK_COLOURS.map((own) => own.reduce((sum, value, at) => sum + (value - channels[at]) ** 2, 0));
  const least = Math.min(...squares);
  return [squares.indexOf(least), Math.sqrt(least)];
}

/** Blends are thin, so a stray colour that fills 4×4 pixels was painted. */
function fillsSquare({ data, width, height }: Image, index: number): boolean {
  if ((index % width) + 4 > width || index / width + 3 >= height) return false;
  for (let at = 1; at < 16; at++) {
    if (colourAt(data, index + (at >> 2) * width + (at & 3)) !== colourAt(data, index)) return false;
  }
  return true;
}

function classesByColour(image: Image, path: string): Uint8Array {
  let strays = 0;
  return mapColours(image, (colour, index) => {
    if (CLASS_COLOURS.includes(colour)) return CLASS_COLOURS.indexOf(colour);
    const [part, distance] = nearestClass(colour);
    if (distance > MAX_COLOUR_DISTANCE && (fillsSquare(image, index) || ++strays > (image.width * image.height) / 8)) {
      const place = `(${index % image.width}, ${Math.floor(index / image.width)})`;
      throw invalidMask(
        path,
        `has the colour #${colour.toString(16).padStart(6, '0')} at ${place}, which is no class's`,
      );
    }
    return part;
  });
}

function classesOf(image: Image, palette: number[] | undefined, path: string): Uint8Array {
  const known = (classes: readonly number[]) => (value: number, index: number) => {
    if (value >= classes.length) throw unknownClass(path, value, index, image.width);
    return classes[value];
  };
  const asClass = known([...MASK_CLASSES.keys()]);
  if (palette) {
    const byIndex = (convert: typeof asClass): Uint8Array =>
      mapColours(image, (colour, index) => convert(palette.indexOf(colour), index));
    if (CELEBAMASK_PALETTE.every((colour, entry) => palette[entry] === colour))
      return byIndex(known(CELEBAMASK_CLASSES));
    // An editor may reorder the palette, so our own colours outrank their indices.
    const byColour = mapColours(image, (colour) => CLASS_COLOURS.indexOf(colour) & STRAY);
    return byColour.includes(STRAY) ? byIndex(asClass) : byColour;
  }
  const isGrey = !mapColours(image, (colour) => Number(colour !== (colour & 255) * 0x010101)).includes(1);
  return isGrey ? mapColours(image, (colour, index) => asClass(colour & 255, index)) : classesByColour(image, path);
}

/**
 * Reads a mask: a PNG of class indices, grey or with a palette; a picture in FASSEG's colours; or one of
 * CelebAMask-HQ's. With `photo`, refuses one of another size.
 */
export async function readMask(path: string, photo?: { width: number; height: number }): Promise<Mask> {
  let image: Image;
  let bytes: Buffer;
  try {
    bytes = (await readUpTo(path, MAX_IMAGE_BYTES)) ?? Buffer.alloc(0);
    image = await readImage(bytes);
  } catch (cause) {
    const reason = cause instanceof ImageError ? cause.message.replace(/^.*?: |\.$/g, '') : causeOf(cause);
    throw new ImageError('INVALID_MASK', `${path} could not be read as a mask: ${reason}.`, { cause });
  }
  const { width, height } = image;
  if (photo && (photo.width !== width || photo.height !== height)) {
    throw invalidMask(path, `is ${width}×${height}, but its photo is ${photo.width}×${photo.height}`);
  }
  return { x: 0, y: 0, width, height, data: classesOf(image, paletteOf(bytes), path) };
}

/** Saves a mask atomically, as a PNG of class indices with FASSEG's colours for a palette. */
export async function saveMask(path: string, mask: Mask): Promise<void> {
  checkMask(mask);
  const { width, height, data } = mask;
  const { encode } = await import('fast-png');
  await saveFile(path, encode({ width, height, data, depth: 8, channels: 1, palette: [...MASK_COLOURS] }));
}
