// Results go to stdout; progress and messages go to stderr.
import { once } from 'node:events';
import bars from 'cli-progress';
import { messageOf, type HeadPoseError } from '../errors.js';

/** Waits for a slow reader, so that results never pile up in memory. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** A name or a model's metadata must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '\ufffd');
}

export function say(message: string): void {
  const clearBar = process.stderr.isTTY ? '\r\x1b[K' : '';
  process.stderr.write(`${clearBar}${message.split('\n').map(printable).join('\n')}\n`);
}

/** Says what failed, and makes the exit status 1. */
export function reportError(error: unknown): void {
  const { code } = error as Partial<HeadPoseError>;
  say(`headpose: ${messageOf(error)}${code ? ` [${code}]` : ''}`);
  process.exitCode = 1;
}

export interface Progress {
  /** `total` is 0 when it is not known. */
  show(step: string, done: number, total: number): void;
  stop(): void;
}

/**
 * A bar on a terminal. `alone` says that no results are printed meanwhile, which would run through it.
 * `logged` also writes a line every half minute when stderr is a file.
 */
export function createProgress({ alone = !process.stdout.isTTY, logged = false } = {}): Progress {
  let bar: bars.SingleBar | undefined;
  let current: string | undefined;
  let start = 0;
  return {
    show(step, done, total) {
      if (!alone) return;
      if (step !== current) {
        bar?.stop();
        const format = total > 0 ? '{step} [{bar}] {value}/{total}{left}' : '{step} {value}';
        const log = { noTTYOutput: logged, notTTYSchedule: 30_000 };
        bar = new bars.SingleBar({ format, barsize: 24, clearOnComplete: true, linewrap: true, ...log });
        bar.start(total, done, { step, left: '' });
        start = performance.now();
        current = step;
      }
      const seconds = Math.ceil((((performance.now() - start) / 1000) * (total - done)) / done);
      bar?.update(done, {
        left: done > 1 ? `, ${bars.Format.TimeFormat(seconds, { autopaddingChar: '' }, 1)} left` : '',
      });
    },
    stop: () => bar?.stop(),
  };
}
