import { readImage } from 'headpose-forest/node';
import { createSegmenter, MASK_CLASSES } from 'headpose-forest/segmentation';
import sharp from 'sharp';
import { headpose } from '../support/cli';
import { ASTRONAUT, ASTRONAUT_BOX } from '../support/files';

const segmenter = await createSegmenter({ models: { detector: false } });
const photo = await readImage(ASTRONAUT);
const measure = (image, box = ASTRONAUT_BOX) => segmenter.estimate(image, { boxes: [box] })[0];
const classAt = ({ mask }, [x, y]) => MASK_CLASSES[mask.data[(y - mask.y) * mask.width + x - mask.x]];
const PLACES = { eyes: [204, 101], nose: [224, 122], mouth: [224, 146], skin: [225, 82], hair: [225, 40] };

test("the default model finds each part of a portrait in the photo's coordinates, in colour and in grey", async () => {
  const grey = { ...photo, data: await sharp(ASTRONAUT).greyscale().raw().toBuffer(), format: 'gray' };
  for (const face of [measure(photo), measure(grey)]) {
    expect(Object.values(PLACES).map((place) => classAt(face, place))).toEqual(Object.keys(PLACES));
    expect(Math.abs(face.yaw)).toBeLessThan(10);
  }
});

test('a face gets more confidence than its background or a flat image', () => {
  const others = [
    measure(photo, { x: 270, y: 10, width: 60, height: 70 }),
    measure(photo, { x: 130, y: 330, width: 100, height: 120 }),
    measure({ ...photo, data: photo.data.map(() => 128) }),
  ];
  expect(measure(photo).confidence).toBeGreaterThan(1.3 * Math.max(...others.map(({ confidence }) => confidence)));
});

test("the paper's model is chosen by name, and answers with a marker angle", () => {
  const { lines } = headpose(['pose', ASTRONAUT, '--box', '178,62,92,114', '--model', 'segmentation-fasseg', '--json']);
  expect([-15, 0, 15]).toContain(lines[0].faces[0].yaw);
});
