import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export function benchFile(name: string): string {
  return fileURLToPath(new URL(`../${name}`, import.meta.url));
}

/** Runs Node with `args`, and returns the JSON that it prints last. */
export function inNewProcess<Answer>(...args: string[]): Answer {
  // Through a shell, since a direct child inherits this process's peak memory as its own.
  const command = ['-c', '"$@"; exit $?', 'sh', process.execPath, ...args];
  const output = execFileSync('sh', command, { encoding: 'utf8', stdio: 'pipe' });
  return JSON.parse(output.slice(output.lastIndexOf('{'))) as Answer;
}
