import { truncateSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { formatFaceTable, readFaceTable } from 'headpose-forest/node';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();
const CLEAN = 'image,x,y,width,height,yaw\nsub/Zoë.jpg,1200.5,2,30,40,-12.25\nb.jpg,5,6,7,8,\n';
const EXPECTED = [
  { image: scratch('sub/Zoë.jpg'), box: { x: 1200.5, y: 2, width: 30, height: 40 }, yaw: -12.25 },
  { image: scratch('b.jpg'), box: { x: 5, y: 6, width: 7, height: 8 } },
];

async function read(content, options?) {
  writeFileSync(scratch('faces.csv'), content);
  return (await readFaceTable(scratch('faces.csv'), options)).map((row) => ({ ...row, origin: undefined }));
}

const european = CLEAN.replaceAll(',', ';').replace(/(\d)\.(\d)/g, '$1,$2');

test.each(
  Object.entries({
    'as a program writes it': CLEAN,
    gzipped: gzipSync(CLEAN),
    'with semicolons and decimal commas': european,
    'with tabs': CLEAN.replaceAll(',', '\t'),
    'with quoted decimal commas': CLEAN.replace('1200.5', '"1200,5"').replace('-12.25', '"-12,25"'),
    'with thousands separators': european.replace('1200,5', '1.200,5'),
    'with a typographic minus and a degree sign': CLEAN.replace('-12.25', '−12.25°'),
    'with a byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'as UTF-16': Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
    'with a header in any case, and spaces': CLEAN.replace('image,x', 'Image , X').replace('yaw', 'YAW'),
    'with empty rows': CLEAN.replaceAll('\n', '\n,,,,,\n\n'),
    'under a title': `Faces, "final"; May\n\n${european}`,
    'with Windows paths': CLEAN.replace('sub/', '.\\sub\\'),
    'with other columns': CLEAN.replace(/^(?=.)/gm, 'note,'),
    'joined to an empty table': `${CLEAN.split('\n')[0]}\n${CLEAN}`,
  }),
)('a table %s gives the same rows', async (_, content) => {
  expect(await read(content)).toEqual(EXPECTED);
});

test('paths start from the root, when one is given', async () => {
  expect((await read(CLEAN, { root: scratch('photos') }))[1].image).toBe(scratch('photos/b.jpg'));
});

test('other cells settle whether a mark before three digits is decimal', async () => {
  const xOf = async (x, yaw) => (await read(`image;x;y;width;height;yaw\na.jpg;${x};2;3;4;${yaw}\n`))[0].box.x;
  expect([await xOf('1,234', '0,5'), await xOf('1,234', '0.5'), await xOf('1.234', '0,5')]).toEqual([
    1.234, 1234, 1234,
  ]);
  await expect(xOf('1,234', '5')).rejects.toThrow(/line 2: x "1,234" could hold decimals or thousands/);
});

test.each([
  ['', /no header names image, x, y, width, height/],
  ['image,x,y,w,h\n', /no header names width, height/],
  ['image,x,y,width,height,x\n', /two columns are named x/],
  [CLEAN.replace('5,6', 'five,6'), /line 3: x "five" is not a number/],
  [CLEAN.replace('5,6', '0x10,6'), /line 3: x "0x10" is not a number/],
  [CLEAN.replace('5,6', ',6'), /line 3: x is empty/],
  [CLEAN.replace('7,8', '0,8'), /line 3: width must be positive/],
  [CLEAN.replace('1200.5', '1200,5'), /line 2: it has 7 cells for 6 columns/],
  [CLEAN.replace('b.jpg', '"b.jpg'), /quote/i],
  [Buffer.from(CLEAN, 'latin1'), /line 2: .* is not UTF-8/],
  ['PK\x03\x04', /it is a workbook/],
])('a faulty table is refused with its line and the cause (%#)', async (content, cause) => {
  await expect(read(content)).rejects.toMatchObject({ code: 'INVALID_TABLE', message: expect.stringMatching(cause) });
});

test('a missing table and an outsized one are refused', async () => {
  await expect(readFaceTable(scratch('absent.csv'))).rejects.toMatchObject({ code: 'TABLE_UNREADABLE' });
  writeFileSync(scratch('long.csv'), CLEAN);
  truncateSync(scratch('long.csv'), 2 ** 28 + 1);
  await expect(readFaceTable(scratch('long.csv'))).rejects.toMatchObject({ code: 'TABLE_TOO_LARGE' });
  for (const excess of ['a,1,1,1,1\n', ',,']) {
    await expect(read(CLEAN + excess.repeat(2 ** 20))).rejects.toMatchObject({ code: 'TABLE_TOO_LARGE' });
  }
});

test('a written table reads back the same, and no cell of it starts a formula', async () => {
  const name = fc
    .string({ unit: fc.constantFrom(...'=+-@",;|é \na1'), maxLength: 6 })
    .filter((text) => !/^\s/.test(text));
  const angle = fc.integer({ min: -90_000, max: 90_000 }).map((value) => value / 1000);
  const property = fc.asyncProperty(name, angle, async (start, yaw) => {
    const row = { image: `${start}.jpg`, box: { x: -1.125, y: 2, width: 3, height: 4 }, yaw, subject: `${start}x` };
    const table = formatFaceTable([row]);
    expect(table.slice(table.indexOf('\n') + 1)).not.toMatch(/^"?[=+\-@]/);
    expect(await read(table)).toEqual([{ ...row, image: scratch(row.image) }]);
  });
  await fc.assert(property, { seed: 1 });
});
