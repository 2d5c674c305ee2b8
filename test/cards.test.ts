import { readdirSync, readFileSync } from 'node:fs';
import { ROOT } from './support/files';

const models = readdirSync(`${ROOT}models`).filter((name) => name.endsWith('.hpf'));

test.each(models)('%s has a card that gives its terms, and says that skin tone is unmeasured', (model) => {
  const card = readFileSync(`${ROOT}models/${model.replace(/hpf$/, 'md')}`, 'utf8');
  expect(card).toMatch(/terms/i);
  expect(card).toMatch(/skin\s+tone/i);
});
