// npm run bench -- [DATA] [--only SUITE]...: runs each bench/*.ts in a process of its own, and gathers the results.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chartOf } from './chart.js';
import { RESULTS, type SuiteResults } from './results.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true } },
});
const data = positionals.map((folder) => resolve(process.env.INIT_CWD ?? '.', folder));
const bench = new URL('..', import.meta.url);
const all = readdirSync(bench).flatMap((name) => /^(.*)\.ts$/.exec(name)?.[1] ?? []);
const unknown = values.only?.find((suite) => !all.includes(suite));
if (unknown) throw new Error(`there is no suite ${unknown}. There are: ${all.join(', ')}`);

const resultsOf = (suite: string): URL => new URL(`${suite}.json`, RESULTS);
const failed = (values.only ?? all).filter((suite) => {
  console.log(`\n── ${suite}`);
  rmSync(resultsOf(suite), { force: true });
  const script = fileURLToPath(new URL(`${suite}.ts`, bench));
  return spawnSync(process.execPath, [...process.execArgv, script, ...data], { stdio: 'inherit' }).status !== 0;
});

const suites = all
  .map(resultsOf)
  .filter((file) => existsSync(file))
  .map((file) => JSON.parse(readFileSync(file, 'utf8')) as SuiteResults);
mkdirSync(RESULTS, { recursive: true });
writeFileSync(new URL('all.json', RESULTS), JSON.stringify(suites, undefined, 2));
writeFileSync(new URL('chart.svg', RESULTS), chartOf(suites));
console.log(`\nSaved all.json and chart.svg in ${fileURLToPath(RESULTS)}`);
if (failed.length > 0) {
  console.error(`These suites failed: ${failed.join(', ')}`);
  process.exitCode = 1;
}
