import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './files';

export const CLI = join(ROOT, 'dist/cli/headpose.cjs');

/** Runs the CLI. `lines` is its output as JSON lines. */
export function headpose(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', ...options });
  return {
    status,
    stdout,
    stderr,
    get lines() {
      return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
    },
  };
}
