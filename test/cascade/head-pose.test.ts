import fc from 'fast-check';
import sharp from 'sharp';
import { geodesicError } from '../../dist/evaluate/index.js';
import { createHeadPose } from '../../dist/index.js';
import { readImage } from '../../dist/node/index.js';
import { ASTRONAUT, ASTRONAUT_BOX, HOPPER, HOPPER_BOX } from '../support/files';
import { cutOut, greyOf } from '../support/scenes';

const headPose = await createHeadPose({ models: { detector: false } });
const poseIn = (image, box) => headPose.estimate(image, { boxes: [box] })[0];
const PORTRAITS = [
  { image: ASTRONAUT, box: ASTRONAUT_BOX },
  { image: HOPPER, box: HOPPER_BOX },
];
const astronaut = await readImage(ASTRONAUT);
const failure = (code) => expect.objectContaining({ code });

describe.each(PORTRAITS)('portrait %#', ({ image: file, box }) => {
  test.each(['fast', 'balanced', 'best'])('faces the camera, surely, at %s quality', async (quality) => {
    const other = await createHeadPose({ quality, models: { detector: false } });
    const [face] = other.estimate(await readImage(file), { boxes: [box] });
    expect(geodesicError(face, { yaw: 0, pitch: 0, roll: 0 })).toBeLessThan(15);
    expect(face.confidence).toBeGreaterThan(0.8);
    expect(face.box).toEqual(box);
  });

  test('mirroring it negates yaw and roll', async () => {
    const [image, mirrored] = [await greyOf(sharp(file)), await greyOf(sharp(file).flop())];
    const face = poseIn(image, box);
    const { yaw, pitch, roll } = poseIn(mirrored, { ...box, x: image.width - box.x - box.width });
    expect(geodesicError(face, { yaw: -yaw, pitch, roll: -roll })).toBeLessThan(0.01);
  });

  test('turning it clockwise adds as much to the roll', async () => {
    async function rollAt(degrees) {
      const picture = await cutOut({ image: file, box }, 100, degrees);
      return poseIn(picture, { x: picture.width / 2 - 45, y: picture.height / 2 - 42, width: 90, height: 100 }).roll;
    }
    const upright = await rollAt(0);
    for (const degrees of [-45, -20, 20, 45])
      expect(Math.abs((await rollAt(degrees)) - upright - degrees)).toBeLessThan(3);
  });

  test('the answer hardly moves when the box does', async () => {
    const image = await readImage(file);
    const face = poseIn(image, box);
    const share = (reach) => fc.double({ min: -reach, max: reach, noNaN: true });
    fc.assert(
      fc.property(share(0.1), share(0.1), share(0.2), (right, down, growth) => {
        const [width, height] = [box.width * (1 + growth), box.height * (1 + growth)];
        const [x, y] = [box.x + box.width * (right - growth / 2), box.y + box.height * (down - growth / 2)];
        expect(geodesicError(face, poseIn(image, { x, y, width, height }))).toBeLessThan(5);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test('a tight grey crop, and a box partly outside the image, give nearly the same pose', async () => {
    const face = poseIn(await readImage(file), box);
    const { x: left, y: top, width, height } = box;
    const tight = await greyOf(sharp(file).extract({ left, top, width, height }));
    const cut = await greyOf(sharp(file).extract({ left, top, width, height: Math.round(0.85 * height) }));
    for (const crop of [tight, cut]) expect(geodesicError(face, poseIn(crop, { ...box, x: 0, y: 0 }))).toBeLessThan(9);
  });
});

test('confidence is low on a flag, a suit and a blank image, and their boxes still get a result', () => {
  const boxes = [
    { x: 0, y: 20, width: 90, height: 110 },
    { x: 150, y: 300, width: 100, height: 120 },
  ];
  const blank = { data: new Uint8Array(512 * 512).fill(128), width: 512, height: 512, format: 'gray' };
  const faces = [astronaut, blank].flatMap((image) => headPose.estimate(image, { boxes }));
  expect(faces.map(({ box }) => box)).toEqual([...boxes, ...boxes]);
  for (const { confidence } of faces) expect(confidence).toBeLessThan(0.2);
});

test('an answer does not depend on the calls before it, and the caller owns it', async () => {
  const first = poseIn(astronaut, ASTRONAUT_BOX);
  const copy = JSON.parse(JSON.stringify(first));
  poseIn(await readImage(HOPPER), HOPPER_BOX);
  expect(first).toEqual(copy);
  first.matrix.fill(0);
  expect(poseIn(astronaut, ASTRONAUT_BOX)).toEqual(copy);
});

test('bad input gets its code, and the object still works', () => {
  const expected = poseIn(astronaut, ASTRONAUT_BOX);
  for (const change of [{ width: 0 }, { height: -3 }, { x: NaN }, { y: Infinity }, { x: 512 }, { y: -200 }]) {
    expect(() => poseIn(astronaut, { ...ASTRONAUT_BOX, ...change })).toThrow(failure('INVALID_BOX'));
  }
  const detached = new Uint8Array(4);
  structuredClone(detached, { transfer: [detached.buffer] });
  for (const change of [{ width: NaN }, { height: -1 }, { format: 'yuv' }, { stride: 3 }, { data: detached }]) {
    expect(() => poseIn({ ...astronaut, ...change }, ASTRONAUT_BOX)).toThrow(failure('INVALID_IMAGE'));
  }
  expect(() => headPose.estimate(astronaut, { box: ASTRONAUT_BOX })).toThrow(failure('INVALID_OPTION'));
  expect(() => headPose.estimate(astronaut)).toThrow(failure('NO_DETECTOR'));
  expect(poseIn(astronaut, ASTRONAUT_BOX)).toEqual(expected);
});

test('unknown options, and use after dispose(), are refused', async () => {
  await expect(createHeadPose({ quality: 'high' })).rejects.toEqual(failure('INVALID_OPTION'));
  await expect(createHeadPose({ minFace: 30 })).rejects.toEqual(failure('INVALID_OPTION'));
  const other = await createHeadPose({ models: { detector: false } });
  other.dispose();
  other.dispose();
  expect(() => other.estimate(astronaut, { boxes: [] })).toThrow(failure('DISPOSED'));
});
