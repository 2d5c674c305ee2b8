// npm run fuzz -- [--cases N] [--seed N] [--only TEXT]
import { parseArgs } from 'node:util';
import { fuzz } from './fuzz';
import { TARGETS } from './targets';

const { values } = parseArgs({
  options: {
    cases: { type: 'string', default: '1000000' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
  },
});
const targets = TARGETS.filter(({ name }) => name.includes(values.only));
const shares = targets.reduce((sum, { share }) => sum + share, 0);

let passed = 0;
for (const target of targets) {
  const before = process.cpuUsage();
  try {
    const { answered, refused } = await fuzz(
      target,
      (Number(values.cases) * target.share) / shares,
      Number(values.seed),
    );
    const { user, system } = process.cpuUsage(before);
    console.log(
      `${target.name}: ${answered} answered, ${refused} refused, ${((user + system) / 1e6).toFixed(1)} s of CPU`,
    );
    passed += answered + refused;
  } catch (error) {
    console.error(`${target.name} FAILED`, error);
    process.exitCode = 1;
  }
}
console.log(`${passed} cases passed`);
if (passed === 0) process.exitCode = 1;
