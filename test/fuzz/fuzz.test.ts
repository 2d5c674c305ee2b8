import { fuzz } from './fuzz';
import { TARGETS } from './targets';

test.each(TARGETS)('$name: no trap, hang, stray access or unsound answer', async (target) => {
  const { answered } = await fuzz(target, 20 + target.share, 0);
  expect(answered).toBeGreaterThan(0);
});
