import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { readImage } from 'headpose-forest/node';
import sharp from 'sharp';
import { ASTRONAUT, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const [width, height] = [45, 31];
const clean = await sharp(ASTRONAUT).resize(width, height).blur(2).raw().toBuffer();
const photo = () => sharp(clean, { raw: { width, height, channels: 3 } });

async function differenceFromClean(source, expected = clean) {
  const image = await readImage(source);
  expect(image).toMatchObject({ width, height, format: 'rgb' });
  expect(image.data.length).toBe(expected.length);
  return expected.reduce((sum, value, index) => sum + Math.abs(value - image.data[index]), 0) / expected.length;
}

function bmp(topDown = false) {
  const stride = Math.ceil((3 * width) / 4) * 4;
  const file = Buffer.alloc(54 + stride * height);
  file.write('BM');
  [file.length, 0, 54, 40, width, topDown ? -height : height].forEach((word, at) =>
    file.writeInt32LE(word, 2 + 4 * at),
  );
  file.writeUInt16LE(1, 26);
  file.writeUInt16LE(24, 28);
  clean.forEach((value, index) => {
    const [x, y] = [Math.floor(index / 3) % width, Math.floor(index / 3 / width)];
    file[54 + (topDown ? y : height - 1 - y) * stride + 3 * x + 2 - (index % 3)] = value;
  });
  return file;
}

// For each EXIF orientation: whether rows and columns swap, then whether the stored x and y run backwards.
test.each([
  [1, 0, 0, 0],
  [2, 0, 1, 0],
  [3, 0, 1, 1],
  [4, 0, 0, 1],
  [5, 1, 0, 0],
  [6, 1, 0, 1],
  [7, 1, 1, 1],
  [8, 1, 1, 0],
])('EXIF orientation %i comes out upright', async (orientation, swaps, backX, backY) => {
  const [across, down] = swaps ? [height, width] : [width, height];
  const stored = Buffer.alloc(clean.length);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const shown = [pixel % width, Math.floor(pixel / width)];
    const [x, y] = swaps ? shown.reverse() : shown;
    clean.copy(
      stored,
      3 * ((backY ? down - 1 - y : y) * across + (backX ? across - 1 - x : x)),
      3 * pixel,
      3 * pixel + 3,
    );
  }
  const file = sharp(stored, { raw: { width: across, height: down, channels: 3 } }).withMetadata({ orientation });
  expect(await differenceFromClean(await file.png().toBuffer())).toBeLessThan(0.1);
});

const FORMS = {
  PNG: [0, () => photo().png()],
  'PNG with alpha': [0, () => photo().ensureAlpha(0.5).png()],
  '16-bit PNG': [0, () => photo().toColourspace('rgb16').png()],
  'palette PNG': [4, () => photo().png({ palette: true })],
  'Display P3 PNG': [1, () => photo().withIccProfile('p3').png()],
  'progressive JPEG': [3, () => photo().jpeg({ progressive: true, quality: 98, chromaSubsampling: '4:4:4' })],
  'CMYK JPEG': [10, () => photo().withIccProfile('cmyk').toColourspace('cmyk').jpeg({ quality: 98 })],
  WebP: [0, () => photo().webp({ lossless: true })],
  AVIF: [2, () => photo().avif({ quality: 95, effort: 0 })],
  TIFF: [0, () => photo().tiff({ compression: 'lzw' })],
  '16-bit TIFF': [0, () => photo().toColourspace('rgb16').tiff({ compression: 'none' })],
  GIF: [4, () => photo().gif()],
  BMP: [0, () => ({ toBuffer: () => bmp() })],
  'top-down BMP': [0, () => ({ toBuffer: () => bmp(true) })],
};

test.each(Object.keys(FORMS))('%s gives the same pixels, whatever its name', async (form) => {
  const [tolerance, encode] = FORMS[form];
  const file = scratch(`Zoë's ${form} [1].JPG`);
  writeFileSync(file, await encode().toBuffer());
  expect(await differenceFromClean(file)).toBeLessThanOrEqual(tolerance);
});

test.each(['b-w', 'grey16'])('a %s photo with alpha gives three equal channels', async (space) => {
  const grey = await photo().greyscale().raw().toBuffer();
  const file = sharp(grey, { raw: { width, height, channels: 1 } })
    .toColourspace(space)
    .ensureAlpha();
  const expected = clean.map((_, index) => grey[Math.floor(index / 3)]);
  expect(await differenceFromClean(await file.png().toBuffer(), expected)).toBeLessThan(1);
});

test.each(['PNG', 'progressive JPEG', 'WebP', 'AVIF', 'TIFF', 'GIF', 'BMP'])(
  'a cut-off %s is refused',
  async (form) => {
    const whole = await FORMS[form][1]().toBuffer();
    for (const share of [0.1, 0.5, 0.9]) {
      await expect(readImage(whole.subarray(0, whole.length * share))).rejects.toMatchObject({
        code: 'IMAGE_UNREADABLE',
      });
    }
  },
);

test.each([
  ['half.jpg', readFileSync(ASTRONAUT).subarray(0, 20_000), 'IMAGE_UNREADABLE', /premature end/i],
  ['empty.jpg', '', 'IMAGE_UNREADABLE', /is empty/],
  ['page.jpg', '<!DOCTYPE html>', 'IMAGE_UNSUPPORTED', /not a JPEG/],
  ['vector.png', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', 'IMAGE_UNSUPPORTED', /not a JPEG/],
  ['phone.heic', '\0\0\0\x18ftypheic\0\0\0\0mif1heic', 'IMAGE_UNSUPPORTED', /HEIC.*Export it as JPEG/],
])('%s is refused with its name and the cause', async (name, content, code, cause) => {
  writeFileSync(scratch(name), content);
  const error = await readImage(scratch(name)).catch((error) => error);
  expect(error).toMatchObject({ code, message: expect.stringMatching(cause) });
  expect(error.message).toContain(name);
});

test('what is not a file is refused', async () => {
  await expect(readImage(scratch('absent.jpg'))).rejects.toThrow(/absent.jpg.*no such file/);
  await expect(readImage(scratch())).rejects.toThrow(/is a folder/);
  await expect(readImage(undefined)).rejects.toMatchObject({ code: 'INVALID_IMAGE' });
  await expect(readImage(ASTRONAUT, { maxPixel: 1 })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});

test('a photo past a limit is refused from its header or its length', async () => {
  const huge = bmp();
  huge.writeInt32LE(60_000, 18);
  huge.writeInt32LE(60_000, 22);
  const jpeg = await photo().jpeg().toBuffer();
  const frame = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  jpeg.writeUInt16BE(60_000, frame + 5);
  jpeg.writeUInt16BE(60_000, frame + 7);
  writeFileSync(scratch('long.jpg'), jpeg);
  truncateSync(scratch('long.jpg'), 2 ** 30 + 1);
  for (const source of [huge, jpeg, scratch('long.jpg')]) {
    await expect(readImage(source)).rejects.toMatchObject({ code: 'IMAGE_TOO_LARGE' });
  }
  await expect(readImage(ASTRONAUT, { maxPixels: 1000 })).rejects.toThrow(/512×512 image is past the limit of 1000/);
});
