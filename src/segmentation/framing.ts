import type { Box } from '../input/box.js';
import type { View } from '../wasm/colour.js';

export const CROP_HEIGHT = 512;
const [MIN_CROP_WIDTH, MAX_CROP_WIDTH, WIDTH_GRAIN] = [256, 768, 16];

/** The head's frame, in face sizes, and how far its centre lies above the face's. */
const [HEAD_WIDTH, HEAD_HEIGHT, HEAD_RISE] = [1.65, 1.65, 0.12];

/** FASSEG's whole-head framing around a face. A box that covers the whole image is taken as framed already. */
export function headAround({ x, y, width, height }: Box, image: { width: number; height: number }): Box {
  if (x < 1 && y < 1 && x + width > image.width - 1 && y + height > image.height - 1) {
    return { x: 0, y: 0, width: image.width, height: image.height };
  }
  const size = (width + height) / 2;
  return {
    x: x + (width - size * HEAD_WIDTH) / 2,
    y: y + (height - size * HEAD_HEIGHT) / 2 - size * HEAD_RISE,
    width: size * HEAD_WIDTH,
    height: size * HEAD_HEIGHT,
  };
}

/** The paper's crop: 512 pixels high, and as wide as keeps the head's shape. */
export function viewOf(head: Box): View {
  const natural = Math.round((CROP_HEIGHT * head.width) / head.height / WIDTH_GRAIN) * WIDTH_GRAIN;
  const width = Math.min(Math.max(natural, MIN_CROP_WIDTH), MAX_CROP_WIDTH);
  return {
    width,
    height: CROP_HEIGHT,
    centreX: head.x + head.width / 2,
    centreY: head.y + head.height / 2,
    rightX: head.width / width,
    rightY: 0,
    downX: 0,
    downY: head.height / CROP_HEIGHT,
  };
}

/** The whole pixels of the image that `head` touches. */
export function visiblePart(head: Box, image: { width: number; height: number }): Box {
  const clip = (start: number, length: number, size: number): [number, number] => {
    const first = Math.min(Math.max(Math.floor(start), 0), size - 1);
    return [first, Math.max(Math.min(Math.ceil(start + length), size) - first, 1)];
  };
  const [x, width] = clip(head.x, head.width, image.width);
  const [y, height] = clip(head.y, head.height, image.height);
  return { x, y, width, height };
}
