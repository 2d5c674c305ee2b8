import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Contender, Facts, Skipped, Timing } from './contender.js';

const PEERS = new URL('../peers/', import.meta.url);

/** Skips the peer if a package or a file that `create` needs is missing. */
export async function peer<Peer = Contender>(
  name: string,
  create: () => Peer | Promise<Peer>,
): Promise<Peer | Skipped> {
  try {
    return await create();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (!/MODULE_NOT_FOUND|ENOENT/.test(code)) throw error;
    return { name, skipped: message.split('\n')[0] };
  }
}

/**
 * A script in bench/peers/ that ends with `serve(run)` from timing.py. It runs under $OPENCV_PYTHON (default python3),
 * and waits between its turns.
 */
export async function nativePeer(name: string, script: string, args: string[] = []): Promise<Contender | Skipped> {
  const python = process.env.OPENCV_PYTHON ?? 'python3';
  const env = { ...process.env, PYTHONPATH: fileURLToPath(new URL('.', import.meta.url)), OMP_NUM_THREADS: '1' };
  const child = spawn(python, ['-B', fileURLToPath(new URL(script, PEERS)), ...args], { env });
  let complaint = '';
  child.stderr.on('data', (text) => (complaint += text));
  child.on('error', (error) => (complaint += error.message));
  const closed = new Promise((resolve) => child.on('close', resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function answer<Value>(): Promise<Value> {
    const line = await Promise.race([lines.next(), closed.then(() => undefined)]);
    if (line && !line.done) return JSON.parse(line.value) as Value;
    await closed;
    throw new Error(`${script}: ${complaint.trim()}`);
  }

  try {
    return {
      name,
      facts: await answer<Facts>(),
      time(seconds) {
        child.stdin.write(`${seconds}\n`);
        return answer<Timing>();
      },
      close: () => child.stdin.end(),
    };
  } catch (error) {
    if (!/ENOENT|No module named|no attribute 'ximgproc'/.test(complaint)) throw error;
    return { name, skipped: 'set OPENCV_PYTHON to a Python that has OpenCV with ximgproc' };
  }
}
