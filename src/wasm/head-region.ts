import type { Frame } from '../input/image.js';
import type { Engine, Pointer } from './engine.js';
import { reductionFor, type Region } from './plane.js';
import { readPose, type Pose, type RotationKernels } from './rotation.js';

export interface HeadKernels extends RotationKernels {
  createHead(x: number, y: number, size: number): Pointer;
}

/** A head's centre and size, in pixels. */
export interface Place {
  x: number;
  y: number;
  size: number;
}

/** The square of an image that is read for one head, and where the head lies from its centre, in plane pixels. */
export interface HeadRegion {
  region: Region;
  local: Place;
}

/** A head is read at this many pixels across, or up to twice as many, unless it is smaller. */
export const SMALLEST_REDUCED_HEAD = 40;

/** `reach` is half the square's side, in head sizes. */
export function regionAround({ x, y, size }: Place, frame: Pick<Frame, 'width'>, reach: number): HeadRegion {
  const reduction = reductionFor(size / SMALLEST_REDUCED_HEAD);
  const half = Math.ceil((size * reach) / reduction);
  // Rounding outward from the image's middle reads a mirrored photo's head from exactly the mirrored pixels.
  const middle = frame.width / 2;
  const side = x < middle ? -1 : 1;
  const distance = Math.round(Math.abs(x - middle) * 64) / 64 + (middle % 1);
  const centreX = middle + side * (Math.round(distance) - (middle % 1));
  const centreY = Math.round(y);
  return {
    region: {
      left: centreX - half * reduction,
      top: centreY - half * reduction,
      width: 2 * half,
      height: 2 * half,
      reduction,
    },
    local: {
      x: (side * (distance - Math.round(distance))) / reduction,
      y: (y - centreY) / reduction,
      size: size / reduction,
    },
  };
}

export function toPlane({ x, y, size }: Place, { left, top, width, height, reduction }: Region): Place {
  return { x: (x - left) / reduction - width / 2, y: (y - top) / reduction - height / 2, size: size / reduction };
}

export function toImage({ x, y, size }: Place, { left, top, width, height, reduction }: Region): Place {
  return { x: left + (x + width / 2) * reduction, y: top + (y + height / 2) * reduction, size: size * reduction };
}

export interface HeadState {
  pose: Pose;
  place: Place;
}

/** The f64 of a Head (assembly/cascade/head.ts): a quaternion, then its place. */
const HEAD_LENGTH = 7;

/** Without a quaternion, the head faces the camera. */
export function writeHead(engine: Engine<HeadKernels>, { x, y, size }: Place, quaternion?: readonly number[]): Pointer {
  const head = engine.kernels.createHead(x, y, size);
  if (quaternion) engine.view('f64', head, HEAD_LENGTH).set(quaternion);
  return head;
}

export function readPlace(engine: Engine, head: Pointer): Place {
  const values = engine.view('f64', head, HEAD_LENGTH);
  return { x: values[4], y: values[5], size: values[6] };
}

/** With a region, the place comes back in the image's pixels. */
export function readHead(engine: Engine<HeadKernels>, head: Pointer, region?: Region): HeadState {
  const place = readPlace(engine, head);
  return { pose: readPose(engine, head), place: region ? toImage(place, region) : place };
}
