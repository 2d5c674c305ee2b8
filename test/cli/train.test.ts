import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { CLI, headpose } from '../support/cli';
import { ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const HEADER = 'image,x,y,width,height,yaw\n';
writeFileSync(scratch('a.csv'), `${HEADER}fixtures/astronaut.jpg,178,62,92,114,0\n`);
writeFileSync(scratch('b.csv'), `${HEADER}hopper.jpg,172,112,182,220,45\n`);
const TABLES = ['--faces', scratch('a.csv'), '--root', ROOT, '--faces', scratch('b.csv'), '--root', `${ROOT}fixtures`];
const SMALL = ['trees=6', 'depth=2', 'facesPerTree=13', 'maxVariance=900'].flatMap((setting) => ['--set', setting]);
const training = (out, ...more) => ['train', 'patch-forest', ...TABLES, ...SMALL, '--out', scratch(out), ...more];

test('a killed run leaves the old model whole, and resumes to the bytes of an unbroken one', async () => {
  expect(headpose(training('unbroken.hpf', '--terms', 'mine'))).toMatchObject({ status: 0, stdout: '' });
  writeFileSync(scratch('model.hpf'), 'the old model');
  const child = spawn(process.execPath, [CLI, ...training('model.hpf', '--terms', 'mine', '--workers', '1')]);
  const [checkpoint, exit] = [scratch('model.hpf.checkpoint'), once(child, 'exit')];
  const hasStep = () => existsSync(checkpoint) && readdirSync(checkpoint).some((name) => name.endsWith('.step'));
  while (!hasStep() && child.exitCode === null) await setTimeout(1);
  child.kill('SIGKILL');
  await exit;
  // On a busy machine the run may finish first.
  const whole = readFileSync(scratch('unbroken.hpf'), 'latin1');
  expect(['the old model', whole]).toContain(readFileSync(scratch('model.hpf'), 'latin1'));

  expect(headpose(training('model.hpf', '--terms', 'mine')).status).toBe(0);
  expect([readFileSync(scratch('model.hpf'), 'latin1'), existsSync(checkpoint)]).toEqual([whole, false]);
  expect(headpose(['inspect', scratch('model.hpf'), '--json']).lines).toMatchObject([
    { kind: 'patch-forest', data: '2 faces from a.csv, b.csv', terms: 'mine', settings: { trees: 6, depth: 2 } },
  ]);
});

test.each([
  [['--set', 'tress=1'], 2, /no "tress"/],
  [['--root', scratch()], 1, /hopper.jpg could not be read/],
  [['--out', scratch('a.csv')], 2, /is an input/],
  [['--out', scratch()], 2, /is a folder/],
])('a run that fails leaves every file as it was (%#)', (flags, status, message) => {
  writeFileSync(scratch('kept.hpf'), 'the old model');
  expect(headpose(training('kept.hpf', ...flags))).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect([readFileSync(scratch('kept.hpf'), 'utf8'), existsSync(scratch('kept.hpf.checkpoint'))]).toEqual([
    'the old model',
    false,
  ]);
});
