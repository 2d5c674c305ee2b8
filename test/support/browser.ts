import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import sirv from 'sirv';

/** From $CHROMIUM or $FIREFOX, or else the first of `names` on the PATH. */
export function findBrowser(variable, ...names) {
  const lookup = names.map((name) => `command -v ${name}`).join(' || ');
  const path = process.env[variable] ?? String(execFileSync('sh', ['-c', `${lookup} || true`])).trim();
  if (!path) throw Object.assign(new Error(`install ${names[0]}, or set ${variable}`), { code: 'ENOENT' });
  return path;
}

/** A Chromium that can reach only the loopback address. `camera` is a .y4m file for it to play as its camera. */
export function launchChromium(camera?) {
  const fakeCamera = ['--use-fake-device-for-media-stream', `--use-file-for-fake-video-capture=${camera}`];
  return chromium.launch({
    executablePath: findBrowser('CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome'),
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', ...(camera ? fakeCamera : [])],
  });
}

/** Films the astronaut at 640×480, with a camera that sways. */
export function filmAstronaut(file) {
  const photo = fileURLToPath(new URL('../../fixtures/astronaut.jpg', import.meta.url));
  const sway = 'scale=900:900,crop=640:480:80+60*sin(PI*t):0,format=yuv420p';
  execFileSync('ffmpeg', ['-loglevel', 'error', '-loop', '1', '-r', '30', '-i', photo, '-t', '2', '-vf', sway, file]);
  return file;
}

/** Serves a folder on the loopback address. `intercept` may answer a request first, and then returns true. */
export async function serve(folder, intercept?) {
  const files = sirv(folder, { dev: true });
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    if (!intercept?.(request, response)) files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

/** A page, with whatever it logs as an error. */
export async function openPage(browser, url, options?) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}
