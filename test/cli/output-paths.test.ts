import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { listPhotos, saveFile } from 'headpose-forest/node';
import { parseShard } from '../../dist/cli/flags.js';
import { outputPaths } from '../../dist/cli/output-paths.js';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();

test('outputs keep their subfolders, and an extension only where names clash', () => {
  expect([...outputPaths(['in/a.jpg'], 'out', '.png').values()]).toEqual(['out/a.png']);
  const places = outputPaths(['in/x/a.jpg', 'in/y/a.jpg', 'in/b.jpg', 'in/b.bmp'], 'out', '.png');
  expect([...places.values()]).toEqual(['out/x/a.png', 'out/y/a.png', 'out/b.jpg.png', 'out/b.bmp.png']);
});

test('no two photos share an output, even where case is ignored, and none leaves the folder', () => {
  const part = fc.constantFrom('a', 'A', 'a.jpg', 'a.JPG', 'a.jpg.png', 'a.jpg-2', 'a.png');
  const path = fc.tuple(fc.constantFrom('', '../', 'x/', 'X/', '/'), part).map((parts) => parts.join(''));
  const property = fc.property(fc.uniqueArray(path), (files) => {
    const places = [...outputPaths(files, 'out', '.png').values()];
    expect(new Set(places.map((place) => place.toLowerCase())).size).toBe(files.length);
    expect(places.filter((place) => !place.startsWith('out/'))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test('an output that is an input, by any name, is refused', async () => {
  await saveFile(scratch('in/a.png'), 'photo');
  symlinkSync(scratch('in'), scratch('alias'));
  expect(() => outputPaths([scratch('in/a.png')], scratch('alias'), '.png')).toThrow(/is an input/);
});

test('a folder gives its photos in order, without strays or earlier outputs', async () => {
  const photos = ['B.JPG', 'a b é.png', 'sub (1)/[x].webp'];
  const others = ['notes.txt', 'Thumbs.db', '._B.JPG', '.cache/c.jpg', 'B.pose.jpg', 'masks/B.png'];
  for (const name of [...others, ...photos]) await saveFile(scratch('album [1]', name), '');
  expect(await listPhotos([scratch('album [1]')], scratch('album [1]/masks'))).toEqual(
    photos.map((name) => scratch('album [1]', name)),
  );
});

test('shards join up to the whole batch', () => {
  const property = fc.property(fc.array(fc.nat()), fc.integer({ min: 1, max: 20 }), (items, count) => {
    const parts = Array.from({ length: count }, (_, index) => parseShard(`${index + 1}/${count}`)(items));
    expect(parts.flat()).toEqual(items);
    expect(parts.every(({ length }) => Math.abs(length - items.length / count) < 1)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
