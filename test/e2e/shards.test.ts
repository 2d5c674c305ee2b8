import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { CLI, headpose } from '../support/cli';
import { ASTRONAUT, HOPPER, ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();

test("the manual's GNU Parallel recipe gives what one process does", () => {
  for (let photo = 0; photo < 7; photo++) cpSync(photo % 3 ? HOPPER : ASTRONAUT, scratch(`photos/${photo}.jpg`));
  mkdirSync(scratch('bin'));
  symlinkSync(process.execPath, scratch('bin/node'));
  writeFileSync(scratch('bin/headpose'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  const [recipe] = /^parallel .*/m.exec(readFileSync(`${ROOT}docs/cli.md`, 'utf8'));
  const env = { ...process.env, HOME: scratch(), PATH: `${scratch('bin')}:${process.env.PATH}` };
  execFileSync('sh', ['-c', recipe], { cwd: scratch(), env, stdio: 'pipe' });
  const whole = headpose(['pose', 'photos/', '--json'], { cwd: scratch() });
  expect(whole.lines).toHaveLength(7);
  expect(readFileSync(scratch('poses.jsonl'), 'utf8')).toBe(whole.stdout);
});
