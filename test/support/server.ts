import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** Starts examples/server.js on a free port of the loopback address. */
export async function startExampleServer() {
  const script = fileURLToPath(new URL('../../examples/server.js', import.meta.url));
  const env = { ...process.env, HOST: '127.0.0.1', PORT: '0' };
  const child = spawn(process.execPath, [script], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const [greeting] = await once(child.stdout, 'data');
  return { url: String(greeting).trim().replace('listening on ', ''), pid: child.pid, stop: () => child.kill() };
}
