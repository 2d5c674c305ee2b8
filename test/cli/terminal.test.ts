import { spawnSync } from 'node:child_process';
import { ROOT } from '../support/files';

/** Runs `script` with the terminal module's exports, and returns what a terminal would get on stderr. */
function onTerminal(script) {
  const setUp = `Object.assign(process.stderr, { isTTY: true, columns: 80 });
    const { createProgress, say } = await import('./dist/cli/terminal.js');
    const { setTimeout } = await import('node:timers/promises');`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', setUp + script], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect([status, stdout]).toEqual([0, '']);
  return stderr;
}

test('the bar shows each step with its count, and the time left when the total is known', () => {
  const shown = onTerminal(`const progress = createProgress();
    for (const [step, total] of [['photos', 1000], ['frames', 0]]) {
      for (const done of [0, 1, 2]) progress.show(step, done, total), await setTimeout(110);
    }
    progress.stop();`);
  expect(shown).toMatch(/photos \[-+\] 2\/1000, (\d+[hms])+ left/);
  expect(shown).toMatch(/frames 2(?!\/)/);
  expect(shown).not.toMatch(/NaN|Infinity|undefined|frames.*left/);
});

test('control characters in a message never reach the terminal', () => {
  expect(onTerminal(String.raw`say('a\x1b[2Jb\x07')`)).toBe('\r\x1b[Ka\ufffd[2Jb\ufffd\n');
});
