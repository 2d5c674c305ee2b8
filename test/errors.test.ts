import { readdirSync, readFileSync } from 'node:fs';
import { ROOT } from './support/files';

test('the manual lists every error code, and no other', () => {
  const codesIn = (file, pattern) => new Set(readFileSync(ROOT + file, 'utf8').match(pattern));
  expect(codesIn('docs/errors.md', /(?<=`)[A-Z_]{6,}(?=`)/g)).toEqual(
    codesIn('src/errors.ts', /(?<=')[A-Z_]{6,}(?=')/g),
  );
});

test('every error code is thrown somewhere', () => {
  const read = (file) => readFileSync(`${ROOT}src/${file}`, 'utf8');
  const others = readdirSync(`${ROOT}src`, { recursive: true }).filter((file) => /^(?!errors).*\.ts$/.test(file));
  const source = others.map(read).join('');
  const codes = read('errors.ts').match(/'[A-Z_]{6,}'/g);
  expect(codes.filter((code) => !source.includes(code))).toEqual([]);
});
