import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from './files';

/** Runs Vite's development server for a folder, on the loopback address. */
export async function startVite(root) {
  const script = `const { createServer } = await import('vite');
    const server = await createServer({ root: process.argv[1], logLevel: 'error', server: { host: '127.0.0.1' } });
    console.log((await server.listen()).resolvedUrls.local[0]);`;
  const options = { cwd: ROOT, env: { ...process.env, NODE_ENV: undefined }, stdio: ['pipe', 'pipe', 'inherit'] };
  const vite = spawn(process.execPath, ['--input-type=module', '-e', script, root], options);
  const [url] = await once(vite.stdout, 'data');
  return { url: String(url).trim(), close: () => void vite.kill() };
}
