import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { createHeadPose } from 'headpose-forest';
import { readImage, saveFile } from 'headpose-forest/node';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { createSegmenter } from 'headpose-forest/segmentation';
import { createTracker } from 'headpose-forest/tracking';
import { findBrowser, launchChromium, openPage, serve } from '../support/browser';
import { ASTRONAUT, ROOT, scratchFolder } from '../support/files';
import { probe } from './site/probe.js';

const scratch = scratchFolder();
const { data } = await readImage(ASTRONAUT);
const inNode = await probe({ createHeadPose, createPatchForest, createSegmenter, createTracker }, data);

// The page posts its own result, so that a browser needs no driver.
const PAGE = `<!doctype html><script type="module">
  import { probe } from '/test/e2e/site/probe.js';
  const modules = ['index', 'patch-forest', 'segmentation', 'tracking'].map((name) => import('/dist/web/' + name + '.js'));
  const pixels = new Uint8Array(await (await fetch('/pixels')).arrayBuffer());
  const body = await Promise.all(modules).then((all) => probe(Object.assign({}, ...all), pixels)).catch(String);
  await fetch('/result', { method: 'POST', body });
</script>`;

let deliver;
const nextResult = () => new Promise((resolve) => (deliver = resolve));
const site = await serve(ROOT, (request, response) => {
  if (request.url === '/') return response.setHeader('content-type', 'text/html').end(PAGE);
  if (request.url === '/pixels') return response.end(data);
  if (request.url === '/result')
    return text(request)
      .then(deliver)
      .then(() => response.end());
});
afterAll(site.close);

test('every method finds the face in Node', () => {
  expect(Object.values(JSON.parse(inNode)).map((faces) => faces.length > 0)).toEqual(Array(25).fill(true));
});

test('Chromium gives the same bits', async () => {
  const [browser, result] = [await launchChromium(), nextResult()];
  try {
    await openPage(browser, site.url);
    expect(await result).toBe(inNode);
  } finally {
    await browser.close();
  }
});

test('Firefox gives the same bits', async () => {
  // No name resolves, so it can reach only the loopback address.
  const preferences = { 'network.dns.disabled': true, 'network.trr.mode': 5, 'network.proxy.type': 0 };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  await saveFile(scratch('profile/user.js'), lines.join(''));
  const result = nextResult();
  const flags = ['--headless', '--no-remote', '--profile', scratch('profile'), site.url];
  const env = { ...process.env, HOME: scratch() };
  const firefox = spawn(findBrowser('FIREFOX', 'firefox-esr', 'firefox'), flags, {
    env,
    stdio: 'ignore',
    timeout: 100_000,
  });
  const exit = once(firefox, 'exit');
  try {
    expect(await Promise.race([result, exit])).toBe(inNode);
  } finally {
    firefox.kill();
    await exit;
  }
});
