import type { Box } from '../input/box.js';
import { PIXEL_BYTES, type Frame } from '../input/image.js';
import type { Engine, Pointer } from './engine.js';

export interface PlaneKernels {
  createPlane(width: number, height: number): Pointer;
  clearPlane(plane: Pointer): void;
  planeRow(plane: Pointer, y: number): Pointer;
  reduceStrip(
    strip: Pointer,
    pitch: number,
    count: number,
    pixelBytes: number,
    blueFirst: boolean,
    indent: number,
    reduction: number,
    taps: number,
    plane: Pointer,
    firstRow: number,
    rows: number,
  ): void;
  warp(
    source: Pointer,
    offsetX: number,
    offsetY: number,
    rightX: number,
    rightY: number,
    downX: number,
    downY: number,
    target: Pointer,
  ): void;
}

/** `width` × `height` plane pixels, each `reduction` (a power of two) image pixels wide, from whole (`left`, `top`). */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
  reduction: number;
}

/** Small enough to stay in the first-level cache between the copy and the conversion. */
const STRIP_BYTES = 16_384;

/** The largest power of two that is at most `step`, and at least 1. */
export function reductionFor(step: number): number {
  return step < 2 ? 1 : 2 ** (31 - Math.clz32(step));
}

/** Reads a region of the image into a new grey plane, strip by strip. Outside the image it is black. */
export function loadPlane(engine: Engine<PlaneKernels>, frame: Frame, region: Region): Pointer {
  const { kernels } = engine;
  const { data, stride } = frame;
  const { left, top, width, height, reduction } = region;
  const plane = kernels.createPlane(width, height);
  kernels.clearPlane(plane);

  const firstColumn = Math.max(left, 0);
  const count = Math.min(left + width * reduction, frame.width) - firstColumn;
  if (count <= 0) return plane;
  const firstRow = Math.max(Math.floor(-top / reduction), 0);
  const endRow = Math.min(Math.ceil((frame.height - top) / reduction), height);

  // Copying costs more than the pose does, so a strong reduction reads only some of the rows.
  const taps = Math.min(reduction, reduction < 8 ? 2 : 4);
  const rowStep = reduction / taps;
  const pixelBytes = PIXEL_BYTES[frame.format];
  const rowBytes = count * pixelBytes;
  const copiesBlocks = rowStep === 1 && stride < rowBytes + 1024;
  const pitch = copiesBlocks ? stride : rowBytes;
  const stripRows = Math.ceil(STRIP_BYTES / (pitch * taps));

  const mark = kernels.arenaMark();
  const strip = engine.allocate(stripRows * taps * pitch);
  const blueFirst = frame.format.startsWith('b');
  const indent = firstColumn - left;
  for (let row = firstRow; row < endRow; row += stripRows) {
    const rows = Math.min(stripRows, endRow - row);
    const lines = rows * taps;
    const y = top + row * reduction + (rowStep >> 1);
    const linesAtOnce = copiesBlocks && y >= 0 && y + lines <= frame.height ? lines : 1;
    const memory = engine.bytes;
    for (let line = 0; line < lines; line += linesAtOnce) {
      const start = Math.min(Math.max(y + line * rowStep, 0), frame.height - 1) * stride + firstColumn * pixelBytes;
      memory.set(data.subarray(start, start + (linesAtOnce - 1) * stride + rowBytes), strip + line * pitch);
    }
    kernels.reduceStrip(strip, pitch, count, pixelBytes, blueFirst, indent, reduction, taps, plane, row, rows);
  }
  kernels.arenaRewind(mark);
  return plane;
}

/** Resamples a box of the image to a new `width` × `height` grey plane. */
export function cropPlane(
  engine: Engine<PlaneKernels>,
  frame: Frame,
  box: Box,
  width: number,
  height: number,
): Pointer {
  const [stepX, stepY] = [box.width / width, box.height / height];
  // The second bound keeps the region small when the box is very long and thin.
  const reduction = reductionFor(Math.max(Math.min(stepX, stepY), Math.max(stepX, stepY) / 4));
  const region = {
    left: Math.floor(box.x) - reduction,
    top: Math.floor(box.y) - reduction,
    width: Math.ceil((box.width + 1) / reduction) + 2,
    height: Math.ceil((box.height + 1) / reduction) + 2,
    reduction,
  };
  const offsetX = (box.x + box.width / 2 - region.left) / reduction - region.width / 2;
  const offsetY = (box.y + box.height / 2 - region.top) / reduction - region.height / 2;
  const crop = engine.kernels.createPlane(width, height);
  const source = loadPlane(engine, frame, region);
  engine.kernels.warp(source, offsetX, offsetY, stepX / reduction, 0, 0, stepY / reduction, crop);
  return crop;
}

/** Copies a plane out, without its row padding. */
export function readPlane(engine: Engine<PlaneKernels>, plane: Pointer, width: number, height: number): Uint8Array {
  const pixels = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) pixels.set(engine.view('u8', engine.kernels.planeRow(plane, y), width), y * width);
  return pixels;
}
