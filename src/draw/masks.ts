import { checkOptions, numberFrom } from '../input/options.js';
import { checkMask, type Colour, type Mask } from '../segmentation/mask.js';

export interface MaskOptions {
  /** From 0 to 1. Default 0.5. */
  opacity?: number;
}

/** From skin on. Unlike FASSEG's own colours, these stand out from a face. */
const OVERLAY_COLOURS: Colour[] = [
  [255, 214, 10],
  [191, 90, 242],
  [10, 90, 255],
  [94, 242, 229],
  [255, 55, 95],
];

/** The mask as RGBA pixels, in which the background is transparent. Lay them at `mask.x`, `mask.y`. */
export function maskToPixels(
  mask: Mask,
  options: MaskOptions = {},
): { data: Uint8ClampedArray<ArrayBuffer>; width: number; height: number } {
  checkMask(mask);
  checkOptions(options, { opacity: numberFrom(0, 1) });
  const { opacity = 0.5 } = options;
  const colours = [0, 0, 0, 0, ...OVERLAY_COLOURS.flatMap((colour) => [...colour, opacity * 255])];
  const palette = new Uint32Array(Uint8ClampedArray.from(colours).buffer);
  const pixels = new Uint32Array(mask.data).map((part) => palette[part]);
  return { data: new Uint8ClampedArray(pixels.buffer), width: mask.width, height: mask.height };
}

/** Tints each class but the background, in the image's pixels, under the context's transform. */
export function drawMask(
  context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
  mask: Mask,
  options?: MaskOptions,
): void {
  const { data, width, height } = maskToPixels(mask, options);
  const layer = new OffscreenCanvas(width, height);
  layer.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
  context.drawImage(layer, mask.x, mask.y);
}
