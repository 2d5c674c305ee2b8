import { UsageError } from '../errors.js';
import { checkBox, type Box } from '../input/box.js';
import { checkImage, type Frame, type Image } from '../input/image.js';
import { AN_ARRAY, checkOptions } from '../input/options.js';

export interface Detection {
  box: Box;
  /** From 0 to 1. */
  confidence: number;
}

export interface EstimateOptions {
  /** Skips detection. Each box gets one result, in order, and comes back unchanged. */
  boxes?: readonly Box[];
}

export interface Estimator<Face> {
  /** One result for each face found, surest first, or for each of `boxes`. */
  estimate(image: Image, options?: EstimateOptions): Face[];
  /** The faces in the image, surest first. */
  detect(image: Image): Detection[];
  /** Lets go of the models and the WebAssembly memory. */
  dispose(): void;
}

/** What a method says of the face in a box. */
export type Measure<Result> = (frame: Frame, box: Box) => Result;
export type Detect = (frame: Frame) => Detection[];

interface Parts<Result> {
  measure: Measure<Result>;
  detect?: Detect;
}

export function disposedError(): UsageError {
  return new UsageError('DISPOSED', 'this object was disposed. Create a new one.');
}

/** The public face of every method: input checks, detection and disposal around its `measure`. */
export function assembleEstimator<Result extends { confidence: number }>(
  parts: Parts<Result> | undefined,
): Estimator<Result & { box: Box }> {
  function live(): Parts<Result> {
    if (!parts) throw disposedError();
    return parts;
  }

  function findFaces(frame: Frame): Detection[] {
    const { detect } = live();
    if (!detect) throw new UsageError('NO_DETECTOR', 'this object has no detector. Pass boxes to estimate().');
    return detect(frame);
  }

  return {
    estimate(image, options = {}) {
      const { measure } = live();
      checkOptions(options, { boxes: AN_ARRAY });
      const frame = checkImage(image);
      const faceIn = ({ x, y, width, height }: Box): Result & { box: Box } => {
        const box = { x, y, width, height };
        return { box, ...measure(frame, box) };
      };
      if (options.boxes) {
        for (const box of options.boxes) checkBox(box, frame);
        return options.boxes.map(faceIn);
      }
      // A found face keeps the detector's confidence, which is what minConfidence and maxFaces went by.
      return findFaces(frame).map(({ box, confidence }) => ({ ...faceIn(box), confidence }));
    },
    detect: (image) => findFaces(checkImage(image)),
    dispose() {
      parts = undefined;
    },
  };
}
