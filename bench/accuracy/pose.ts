// How the cascade's answer and confidence stand up to poor boxes and pictures. Usage: tsx bench/accuracy/pose.ts DATA
import { createHeadPose, type Face } from 'headpose-forest';
import { geodesicError, scorePose, type Angles } from 'headpose-forest/evaluate';
import { intersectionArea } from '../../dist/input/box.js';
import type { Box, RgbImage } from '../adapters/adapter.js';
import { record } from '../support/index.js';
import { between, covered, darkened, transformed } from './conditions.js';
import { boxedPhotos, mean, posedFaces, readRgb } from './sets.js';

const headPose = await createHeadPose({ models: { detector: false } });
const poseIn = (image: RgbImage, box: Box): Face => headPose.estimate(image, { boxes: [box] })[0];

function reshaped({ x, y, width, height }: Box, across: number, down: number, shift = 0): Box {
  return {
    x: x + (width - across) / 2 + width * between(-shift, shift),
    y: y + (height - down) / 2 + height * between(-shift, shift),
    width: across,
    height: down,
  };
}

type Variant = (image: RgbImage, box: Box) => Angles | Promise<Angles>;

/** These should change nothing, and are scored against the plain answer. */
const SAME_PICTURE: Record<string, Variant> = {
  'box moved up to 10% and scaled up to 20%'(image, box) {
    const scale = between(0.8, 1.2);
    return poseIn(image, reshaped(box, box.width * scale, box.height * scale, 0.1));
  },
  'box made square'(image, box) {
    const side = Math.max(box.width, box.height);
    return poseIn(image, reshaped(box, side, side));
  },
  async mirrored(image, box) {
    const flopped = await transformed(image, (photo) => photo.flop());
    const { yaw, pitch, roll } = poseIn(flopped, { ...box, x: image.width - box.x - box.width });
    return { yaw: -yaw, pitch, roll: -roll };
  },
};

/** These are scored by the error that they add. */
const WORSE_PICTURE: Record<string, Variant> = {
  'a quarter of the brightness, with noise': (image, box) => poseIn(darkened(image), box),
  async '32-pixel faces'(image, { x, y, width, height }) {
    const across = Math.round((image.width * 32) / Math.max(width, height));
    const scale = across / image.width;
    const small = await transformed(image, (photo) => photo.resize(across));
    return poseIn(small, { x: x * scale, y: y * scale, width: width * scale, height: height * scale });
  },
  'lower third covered'(image, box) {
    const third = { ...box, y: box.y + (2 * box.height) / 3, height: box.height / 3 };
    return poseIn(covered(image, third, between(0, 256)), box);
  },
};

/** The chance that one of `high` outranks one of `low`. */
function areaUnderCurve(high: number[], low: number[]): number {
  return mean(high.map((value) => mean(low.map((other) => (1 + Math.sign(value - other)) / 2))));
}

async function confidencesOffFaces(): Promise<number[]> {
  const confidences = [];
  for (const { image: file, faces } of await boxedPhotos()) {
    const image = await readRgb(file);
    for (let attempt = 0; attempt < 8; attempt++) {
      const side = between(32, Math.min(image.width, image.height) / 2);
      const box = { x: between(0, image.width - side), y: between(0, image.height - side), width: side, height: side };
      if (faces.every((face) => intersectionArea(face, box) === 0)) confidences.push(poseIn(image, box).confidence);
    }
  }
  return confidences;
}

const rows = await posedFaces();
const truths = rows as Angles[];
const plain: Face[] = [];
const answers: Record<string, Angles[]> = {};
for (const row of rows) {
  const image = await readRgb(row.image);
  plain.push(poseIn(image, row.box));
  for (const [name, variant] of Object.entries({ ...SAME_PICTURE, ...WORSE_PICTURE })) {
    (answers[name] ??= []).push(await variant(image, row.box));
  }
}

const errorOf = (estimates: Angles[], against: Angles[]): number =>
  scorePose(estimates.map((estimate, index) => ({ estimate, truth: against[index] }))).mean as number;
const byVariant = (variants: object, figure: (estimates: Angles[]) => number) =>
  Object.fromEntries(Object.keys(variants).map((name) => [name, figure(answers[name])]));
const error = errorOf(plain, truths);
record('Mean error of three angles (°)', { faces: rows.length, error });
record(
  'Mean change in the answer (°)',
  byVariant(SAME_PICTURE, (estimates) => errorOf(estimates, plain)),
);
record(
  'Added error (°)',
  byVariant(WORSE_PICTURE, (estimates) => errorOf(estimates, truths) - error),
);

const confidences = (keep: (error: number) => boolean): number[] =>
  plain.filter((face, index) => keep(geodesicError(face, truths[index]))).map(({ confidence }) => confidence);
record('Confidence, as area under the ROC curve (%)', {
  'faces against other boxes': 100 * areaUnderCurve(confidences(Number.isFinite), await confidencesOffFaces()),
  'geodesic errors up to 15° against those above':
    100 *
    areaUnderCurve(
      confidences((degrees) => degrees <= 15),
      confidences((degrees) => degrees > 15),
    ),
});
