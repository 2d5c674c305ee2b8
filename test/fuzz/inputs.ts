// Random images, boxes, options and videos: mostly valid and awkward, sometimes wrong.
import fc from 'fast-check';
import sharp from 'sharp';
import type { Box, Image, PixelFormat } from 'headpose-forest';

const PIXEL_BYTES = { rgba: 4, rgb: 3, bgra: 4, bgr: 3, gray: 1 };
/** The width of the scenes that images are cut from. They repeat every 64 rows. */
const SIDE = 256;
/** Enough for the longest side that the library takes, a few pixels thick. */
const SCENE_BYTES = 2 ** 20;

const portrait = await sharp('fixtures/hopper.jpg')
  .extract({ left: 150, top: 90, width: 240, height: 270 })
  .resize(56, 64)
  .greyscale()
  .raw()
  .toBuffer();

const SCENES = {
  faces: (x: number, y: number) => portrait[y * 56 + (x % 56)],
  noise: (x: number, y: number) => Math.imul(x * 7919 + y, Math.imul(y * 104_729 + x, 0x9e3779b1)) >>> 24,
  chessboard: (x: number, y: number) => ((x ^ y) & 2 ? 255 : 0),
  black: () => 0,
  white: () => 255,
};
type Scene = keyof typeof SCENES;

const drawn = new Map<string, Uint8Array>();

function sceneBytes(scene: Scene, pixelBytes: number): Uint8Array {
  const key = `${scene} ${pixelBytes}`;
  const byteAt = (_: unknown, at: number): number => {
    const pixel = Math.floor(at / pixelBytes);
    return SCENES[scene](pixel % SIDE, Math.floor(pixel / SIDE));
  };
  if (!drawn.has(key)) {
    const rows = Uint8Array.from({ length: 64 * SIDE * pixelBytes }, byteAt);
    drawn.set(key, Buffer.alloc(SCENE_BYTES, rows));
  }
  return drawn.get(key)!;
}

export function mostly<Usual, Rare>(usual: fc.Arbitrary<Usual>, rare: fc.Arbitrary<Rare>, odds = 12) {
  return fc.oneof({ arbitrary: usual, weight: odds }, { arbitrary: rare, weight: 1 });
}

export const between = (min: number, max: number) => fc.integer({ min, max });
/** Spread evenly, where `fc.double` crowds around zero. */
export const uniform = (min: number, max: number) => between(0, 4096).map((step) => min + ((max - min) * step) / 4096);

const EXTREMES = [0, -1, 0.5, 1e-300, 65_536, 2 ** 20, 2 ** 31, 2 ** 32, -(2 ** 31), 1e300, Infinity, -Infinity, NaN];
export const wrongValue = fc.constantFrom<unknown>(...EXTREMES, undefined, null, true, '', '8', 8n, [], ['gray'], {});

/** How many calls one object gets. */
export const SEVERAL = { minLength: 1, maxLength: 40, size: 'max' } as const;

/** An image as a few numbers, so that a failing case is short to print. */
export interface Picture {
  scene: Scene;
  format: PixelFormat;
  width: number;
  height: number;
  left: number;
  top: number;
  /** Bytes after each row. Without it, the picture is a part of its scene. */
  padding?: number;
  /** Replaces fields of the image. */
  damage?: object;
}

export function imageOf({ scene, format, width, height, left, top, padding, damage }: Picture): Image {
  const pixelBytes = PIXEL_BYTES[format];
  const stride = padding === undefined && width <= SIDE && height <= SIDE ? SIDE * pixelBytes : undefined;
  const pitch = stride ?? width * pixelBytes + (padding ?? 0);
  const start = (top * SIDE + left) * pixelBytes;
  const data = sceneBytes(scene, pixelBytes).subarray(start, start + pitch * (height - 1) + width * pixelBytes);
  return { data, width, height, format, stride: padding ? pitch : stride, ...damage };
}

const long = fc.oneof(between(257, 3000), fc.constant(65_535));
const sizes = mostly(
  fc.oneof(fc.tuple(between(1, 40), between(1, 40)), fc.tuple(between(40, 110), between(40, 110))),
  fc.oneof(
    { arbitrary: fc.tuple(between(1, SIDE), between(1, SIDE)), weight: 8 },
    fc.tuple(long, between(1, 3)),
    fc.tuple(between(1, 3), long),
  ),
  25,
);
const damage = fc.tuple(fc.constantFrom('data', 'width', 'height', 'format', 'stride'), wrongValue);

export const pictures: fc.Arbitrary<Picture> = fc
  .record({
    scene: mostly(fc.constant('faces' as const), fc.constantFrom(...(Object.keys(SCENES) as Scene[])), 2),
    format: fc.constantFrom(...(Object.keys(PIXEL_BYTES) as PixelFormat[])),
    size: sizes,
    left: fc.nat(55),
    top: fc.nat(63),
    padding: mostly(fc.constant(undefined), fc.nat(3), 3),
    damage: mostly(fc.constant(undefined), damage, 30),
  })
  .map(({ size: [width, height], damage, ...rest }) => ({
    ...rest,
    width,
    height,
    damage: damage && { [damage[0]]: damage[1] },
  }));

/** Half of them are large enough to show a face or several, so that a search goes through all of its steps. */
export const searchedPictures: fc.Arbitrary<Picture> = fc.oneof(
  pictures,
  fc
    .tuple(pictures, between(70, 130), between(80, 130))
    .map(([picture, width, height]) => ({ ...picture, scene: 'faces' as const, padding: undefined, width, height })),
);

/** One whole face, for a mutated model to work on. */
export const PORTRAIT: Picture = { scene: 'faces', format: 'rgb', width: 56, height: 64, left: 0, top: 0 };
export const PORTRAIT_BOX: Box = { x: 5, y: 5, width: 42, height: 52 };

const boxSide = mostly(
  uniform(1, 120),
  fc.oneof(
    uniform(0, 20).map((power) => 2 ** power),
    fc.constantFrom(1, 2 ** 20),
  ),
  5,
);
const share = mostly(uniform(0, 1), fc.constantFrom(0, 1e-9, 1 - 1e-9, 1));

const spoiler = mostly(fc.constant(undefined), fc.tuple(fc.constantFrom('x', 'y', 'width', 'height'), wrongValue), 30);

/** A box's place runs from just touching the image on one side to just touching it on the other. */
export const picturesWithBoxes = fc
  .tuple(pictures, fc.array(fc.tuple(share, share, boxSide, boxSide, spoiler), { minLength: 1, maxLength: 2 }))
  .map(([picture, places]) => ({
    picture,
    boxes: places.map(([across, down, width, height, wrong]): Box => {
      const [x, y] = [across * (picture.width + width) - width, down * (picture.height + height) - height];
      return { x, y, width, height, ...(wrong && { [wrong[0]]: wrong[1] }) };
    }),
  }));

export const DETECTOR_OPTIONS = {
  minFaceSize: mostly(uniform(24, 48), fc.oneof(uniform(12, 24), uniform(48, 65_535)), 4),
  maxFaces: fc.constantFrom(1, 2, 100_000),
  minConfidence: fc.constantFrom(0, 0.1, 0.5, 1),
};

/** Any of the options. Now and then, one is wrong or unknown. */
export function optionsOf(rules: Record<string, fc.Arbitrary<unknown>>): fc.Arbitrary<object> {
  const options = fc.record(rules, { requiredKeys: [] });
  const spoilt = fc
    .tuple(options, fc.constantFrom(...Object.keys(rules), 'other'), wrongValue)
    .map(([given, name, value]) => ({ ...given, [name]: value }));
  return mostly(options, spoilt, 30);
}

export interface FeatureCall {
  name: 'channels' | 'integralImage' | 'hog' | 'hsvHistograms' | 'superpixels';
  picture: Picture;
  centres: number[];
  options: object;
}

export const featureCalls: fc.Arbitrary<FeatureCall> = fc
  .record({
    name: fc.constantFrom('channels', 'integralImage', 'hog', 'hsvHistograms', 'superpixels'),
    picture: pictures,
    centres: fc.array(fc.tuple(share, share), { maxLength: 4 }),
    options: optionsOf({
      count: mostly(between(1, 100), between(1, 65_535), 3),
      levels: between(1, 8),
      iterations: between(0, 4),
      bins: between(2, 6),
      prior: between(0, 5),
    }),
  })
  .map((call) => {
    const { width, height } = call.picture;
    return { ...call, centres: call.centres.flatMap(([x, y]) => [Math.floor(x * width), Math.floor(y * height)]) };
  });

/** What happens between two frames of a video. */
const videoSteps = fc.record({
  pan: fc.tuple(between(-5, 5), between(-5, 5)),
  cut: mostly(fc.constant(undefined), searchedPictures, 15),
  milliseconds: mostly(fc.constantFrom(33, 33, 0, 1e-9, 200, 2000, -33), fc.constantFrom(...EXTREMES), 30),
  command: mostly(fc.constant(undefined), fc.constantFrom('recenter' as const, 'reset' as const)),
});

export interface VideoFrame {
  picture: Picture;
  timestamp: number;
  command?: 'recenter' | 'reset';
}

export const videos: fc.Arbitrary<VideoFrame[]> = fc
  .tuple(searchedPictures, fc.array(videoSteps, SEVERAL))
  .map(([picture, steps]) => {
    let time = 0;
    return steps.map(({ pan: [across, down], cut, milliseconds, command }) => {
      const { left, top } = picture;
      picture = cut ?? { ...picture, damage: undefined, left: (left + across + 56) % 56, top: (top + down + 64) % 64 };
      const timestamp = time + milliseconds;
      if (Math.abs(timestamp) < 1e12) time = timestamp;
      return { picture, timestamp, command };
    });
  });
