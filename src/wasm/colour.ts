import { PIXEL_BYTES, type Frame } from '../input/image.js';
import type { Engine, Pointer } from './engine.js';
import { reductionFor, type Region } from './plane.js';

export interface ColourKernels {
  createColour(width: number, height: number): Pointer;
  greyOf(colour: Pointer): Pointer;
  reduceColourRow(
    upper: Pointer,
    lower: Pointer,
    count: number,
    pixelBytes: number,
    blueFirst: boolean,
    reduction: number,
    colour: Pointer,
    y: number,
  ): void;
  warpColour(source: Pointer, ...view: [number, number, number, number, number, number, target: Pointer]): void;
}

/** A `width` × `height` grid on the image: where its centre lies, and the steps to the next column and row. */
export interface View {
  width: number;
  height: number;
  centreX: number;
  centreY: number;
  rightX: number;
  rightY: number;
  downX: number;
  downY: number;
}

/** Reads a region that starts inside the image, by default all of it, into three new planes. */
export function loadColour(
  engine: Engine<ColourKernels>,
  frame: Frame,
  { left, top, width, height, reduction }: Region = { ...frame, left: 0, top: 0, reduction: 1 },
): Pointer {
  const { kernels } = engine;
  const colour = kernels.createColour(width, height);
  const pixelBytes = PIXEL_BYTES[frame.format];
  const count = Math.min(width * reduction, frame.width - left);
  const rowBytes = count * pixelBytes;
  const upper = engine.allocate(rowBytes);
  const lower = reduction > 1 ? engine.allocate(rowBytes) : upper;
  const copyRow = (y: number, target: Pointer): void => {
    const start = Math.min(Math.floor(y), frame.height - 1) * frame.stride + left * pixelBytes;
    engine.bytes.set(frame.data.subarray(start, start + rowBytes), target);
  };
  const blueFirst = frame.format.startsWith('b');
  for (let row = 0; row < height; row++) {
    copyRow(top + (row + 0.25) * reduction, upper);
    if (reduction > 1) copyRow(top + (row + 0.75) * reduction, lower);
    kernels.reduceColourRow(upper, lower, count, pixelBytes, blueFirst, reduction, colour, row);
  }
  return colour;
}

/** The first pixel and the number of reduced pixels that cover `centre` ± `reach`, within the image. */
function span(centre: number, reach: number, size: number, reduction: number): [start: number, count: number] {
  const start = Math.min(Math.max(Math.floor(centre - reach) - reduction, 0), size - 1);
  const end = Math.min(Math.ceil(centre + reach) + reduction, size);
  return [start, Math.max(Math.ceil((end - start) / reduction), 1)];
}

/** Resamples a view into three new planes. Beyond the image its border repeats. `blur` is the least reduction. */
export function cropColour(engine: Engine<ColourKernels>, frame: Frame, view: View, blur = 1): Pointer {
  const { centreX, centreY, rightX, rightY, downX, downY } = view;
  const reduction = reductionFor(Math.max(Math.abs(rightX), Math.abs(downY), blur));
  const reachX = (Math.abs(rightX) * view.width + Math.abs(downX) * view.height) / 2;
  const reachY = (Math.abs(rightY) * view.width + Math.abs(downY) * view.height) / 2;
  const [left, width] = span(centreX, reachX, frame.width, reduction);
  const [top, height] = span(centreY, reachY, frame.height, reduction);

  const { kernels } = engine;
  const crop = kernels.createColour(view.width, view.height);
  const mark = kernels.arenaMark();
  kernels.warpColour(
    loadColour(engine, frame, { left, top, width, height, reduction }),
    (centreX - left) / reduction - width / 2,
    (centreY - top) / reduction - height / 2,
    rightX / reduction,
    rightY / reduction,
    downX / reduction,
    downY / reduction,
    crop,
  );
  kernels.arenaRewind(mark);
  return crop;
}
