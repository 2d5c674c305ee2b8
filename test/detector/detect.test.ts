import sharp from 'sharp';
import { confidenceAtFalseRate, matchDetections, scoreDetections } from '../../dist/evaluate/index.js';
import { createHeadPose } from '../../dist/index.js';
import { intersectionOverUnion } from '../../dist/input/box.js';
import { readImage } from '../../dist/node/index.js';
import { planeOf } from '../oracles/image';
import { ASTRONAUT, ASTRONAUT_BOX, HOPPER, HOPPER_BOX } from '../support/files';
import { noisePlane } from '../support/kernels';
import { cutOut, drawScene, faceOn, greyOf, plainBackdrop } from '../support/scenes';

const headPose = await createHeadPose();
const [astronaut, hopper] = [
  { image: ASTRONAUT, box: ASTRONAUT_BOX },
  { image: HOPPER, box: HOPPER_BOX },
];

function expectOnly(faces, heads) {
  expect(faces).toHaveLength(heads.length);
  expect(new Set(heads.map((head) => faceOn(faces, head)))).toEqual(new Set(faces));
}

test.each([astronaut, hopper])('portrait %# has one box, on its face, in any light', async ({ image: file, box }) => {
  const lights = [sharp(file), sharp(file).linear(0.25, 0), sharp(file).linear(0.35, 150)];
  for (const image of [await readImage(file), ...(await Promise.all(lights.map(greyOf)))]) {
    const found = headPose.detect(image);
    expect(found).toHaveLength(1);
    expect(intersectionOverUnion(found[0].box, box)).toBeGreaterThan(0.7);
    expect(headPose.estimate(image)).toMatchObject(found);
  }
});

async function foundAt(rolls) {
  const found = [];
  for (const row of [astronaut, hopper]) {
    for (const [size, roll] of [48, 61, 77, 130, 290, 440].flatMap((size) => rolls.map((roll) => [size, roll]))) {
      const head = { picture: await cutOut(row, size, roll), x: 300, y: 230 };
      const faces = headPose.detect(drawScene(plainBackdrop(640, 480), [head]));
      found.push(faces.length === 1 && faceOn(faces, head) !== undefined);
    }
  }
  return found.filter(Boolean).length / found.length;
}

test('heads are found from a tenth of the shorter side to nearly all of it', async () => {
  expect(await foundAt([0])).toBe(1);
});

test('tilted heads are found: nearly all at 30°, and most at 45°', async () => {
  expect(await foundAt([-30, 30])).toBeGreaterThan(0.9);
  expect(await foundAt([-45, 45])).toBeGreaterThan(0.7);
});

test('a crowd gets one box a head, surest first, and maxFaces keeps the surest', async () => {
  const pictures = [await cutOut(astronaut, 64), await cutOut(hopper, 56)];
  const heads = Array.from({ length: 24 }, (_, at) => ({
    picture: pictures[at % 2],
    x: 50 + 105 * (at % 6),
    y: 60 + 115 * Math.floor(at / 6),
  }));
  const image = drawScene(plainBackdrop(640, 480), heads);
  const found = headPose.detect(image);
  expectOnly(found, heads);
  expect(found).toEqual(found.toSorted((a, b) => b.confidence - a.confidence));
  expect((await createHeadPose({ maxFaces: 3 })).detect(image)).toEqual(found.slice(0, 3));
});

test('minFaceSize finds a face that the default passes over', async () => {
  const head = { picture: await cutOut(hopper, 40), x: 1500, y: 300 };
  const image = drawScene(plainBackdrop(1920, 1080), [head]);
  expect(headPose.detect(image)).toEqual([]);
  expectOnly((await createHeadPose({ minFaceSize: 40 })).detect(image), [head]);
});

test('blank frames, noise, stripes, clutter and tiny images hold no faces', async () => {
  const stripes = planeOf(640, 480, (x, y) => (((x >> 3) + (y >> 4)) % 2) * 200);
  const suit = await greyOf(sharp(ASTRONAUT).extract({ left: 0, top: 200, width: 512, height: 312 }));
  const tiny = [plainBackdrop(1, 1), noisePlane(3, 700, 1), noisePlane(700, 17, 1)];
  for (const image of [plainBackdrop(640, 480), noisePlane(641, 479, 1), stripes, suit, ...tiny]) {
    expect(headPose.detect({ ...image, format: 'gray' })).toEqual([]);
  }
});

test('scoring matches one to one, surest first, and leaves small faces out', () => {
  const at = (x, side = 60) => ({ x, y: 0, width: side, height: side });
  const detections = [
    [at(5), 0.6],
    [at(10), 0.9],
    [at(200, 30), 0.8],
    [at(400), 0.4],
  ].map(([box, confidence]) => ({ box, confidence }));
  const photo = { faces: [at(0), at(100), at(200, 30)], detections };
  expect(matchDetections(photo)).toEqual([-1, 0, 2, -1]);
  expect(scoreDetections([photo], 0.5)).toEqual({ photos: 1, faces: 2, recall: 0.5, falsePerPhoto: 1 });
  expect(confidenceAtFalseRate([photo], 1)).toBeCloseTo(0.5);
});
