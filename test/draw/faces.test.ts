import { facesToSvg } from 'headpose-forest/draw';
import { readImage, saveDrawing } from 'headpose-forest/node';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const box = { x: 50, y: 50, width: 100, height: 100 };
const black = { data: new Uint8Array(200 * 200), width: 200, height: 200, format: 'gray' };

/** Where the pixels of a pure colour lie on average, from the box's centre. */
async function centreOf(channel, face, options?) {
  await saveDrawing(scratch('drawing.png'), black, [{ box, ...face }], options);
  const { data } = await readImage(scratch('drawing.png'));
  const isPure = (at) => data[3 * at + channel] > 200 && data[3 * at + (channel === 0 ? 2 : 0)] < 70;
  const pixels = [...black.data.keys()].filter(isPure);
  const mean = (of) => pixels.reduce((sum, at) => sum + of(at) + 0.5, 0) / pixels.length - 100;
  return [mean((at) => at % 200), mean((at) => Math.floor(at / 200))].map(
    (offset) => Math.sign(Math.trunc(offset / 5)) + 0,
  );
}

const [GREEN, BLUE] = [1, 2];

test("positive yaw points the nose to the image's left, pitch points it up, and roll turns clockwise", async () => {
  expect(await centreOf(BLUE, { yaw: 40, pitch: 0, roll: 0 })).toEqual([-1, 0]);
  expect(await centreOf(BLUE, { yaw: 0, pitch: 40, roll: 0 })).toEqual([0, -1]);
  expect(await centreOf(GREEN, { yaw: 0, pitch: 0, roll: 40 })).toEqual([1, -1]);
});

test("the cube's front and the dial's needle follow the yaw", async () => {
  expect(await centreOf(BLUE, { yaw: -40, pitch: 0, roll: 0 }, { axes: false, cube: true })).toEqual([1, 0]);
  expect([(await centreOf(BLUE, { yaw: 60 }))[0], (await centreOf(BLUE, { yaw: -60 }))[0]]).toEqual([-1, 1]);
});

test('padded BGRA pixels are saved in their true colours', async () => {
  const data = Uint8Array.of(1, 2, 3, 0, 9, 9, 40, 50, 60, 0);
  await saveDrawing(scratch('bgra.png'), { data, width: 1, height: 2, format: 'bgra', stride: 6 }, []);
  expect([...(await readImage(scratch('bgra.png'))).data]).toEqual([3, 2, 1, 60, 50, 40]);
});

test('an unknown option or file type is refused', async () => {
  expect(() => facesToSvg(black, [], { cubes: true })).toThrow(/no "cubes"/);
  await expect(saveDrawing(scratch('a.txt'), black, [])).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});
