import { readFileSync } from 'node:fs';
import { ROOT } from './support/files';

test('the manual lists every error code, and no other', () => {
  const codesIn = (file, pattern) => new Set(readFileSync(ROOT + file, 'utf8').match(pattern));
  expect(codesIn('docs/errors.md', /(?<=`)[A-Z_]{6,}(?=`)/g)).toEqual(
    codesIn('src/errors.ts', /(?<=')[A-Z_]{6,}(?=')/g),
  );
});
