import fc from 'fast-check';
import { createHeadPose } from 'headpose-forest';
import sharp from 'sharp';
import { HOPPER } from '../support/files';

const headPose = await createHeadPose();
const [width, height] = [127, 149];
const rgb = await sharp(HOPPER).resize(width, height).raw().toBuffer();
const expected = headPose.estimate({ data: rgb, width, height, format: 'rgb' });

test('every format and stride, in a view into any buffer, gives the same faces', () => {
  expect(expected).toHaveLength(1);
  const layouts = fc.record({
    format: fc.constantFrom('rgb', 'rgba', 'bgr', 'bgra'),
    padding: fc.nat(2000),
    offset: fc.nat(9),
    Memory: fc.constantFrom(ArrayBuffer, SharedArrayBuffer),
    View: fc.constantFrom(Uint8Array, Uint8ClampedArray),
  });
  const givesTheSame = ({ format, padding, offset, Memory, View }) => {
    const stride = width * format.length + padding;
    const data = new View(new Memory(offset + height * stride + 5)).fill(77).subarray(offset);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const at = Math.floor(pixel / width) * stride + (pixel % width) * format.length;
      [...'rgb'].forEach((colour, channel) => (data[at + format.indexOf(colour)] = rgb[3 * pixel + channel]));
    }
    expect(headPose.estimate({ data, width, height, format, stride })).toEqual(expected);
  };
  fc.assert(fc.property(layouts, givesTheSame), { seed: 1, numRuns: 30 });
});

test.each([
  [1, 1],
  [1, 999],
  [999, 1],
])('a %i×%i image has no faces, and a box on it gets an answer', (width, height) => {
  const image = { data: new Uint8Array(width * height), width, height, format: 'gray' };
  const [{ yaw }] = headPose.estimate(image, { boxes: [{ x: 0, y: 0, width, height }] });
  expect([headPose.estimate(image), Number.isFinite(yaw)]).toEqual([[], true]);
});
