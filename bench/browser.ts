// Chromium beside Node on the same pixels, and the routes from a camera to pixels. Usage: tsx bench/browser.ts DATA
import { join } from 'node:path';
import { createHeadPose } from 'headpose-forest';
import { createTracker } from 'headpose-forest/tracking';
import { filmAstronaut, launchChromium, openPage, serve } from '../test/support/browser.js';
import { cycle, panningClip, testFaces } from './support/frames.js';
import { benchFile, compare, contender, peer, temporaryFolder, type Contender } from './support/index.js';

const clip = await panningClip((await testFaces(125))[0]);
const browser = await peer('Chromium', () => launchChromium(filmAstronaut(join(temporaryFolder(), 'camera.y4m'))));

if ('skipped' in browser) await compare('A 640×480 frame in Chromium', [browser]);
else {
  const site = await serve(benchFile('..'), ({ url }, response) => {
    if (url === '/clip') return response.end(Buffer.concat(clip.map(({ data }) => data)));
  });
  try {
    const { page } = await openPage(browser, `${site.url}/bench/probes/page.html`, { permissions: ['camera'] });
    await page.waitForFunction('globalThis.time');
    // A page cannot read its CPU time.
    const inPage = (name: string, task = name): Contender => ({
      name,
      async time(seconds) {
        const wall: number = await page.evaluate(`time(${JSON.stringify(task)}, ${seconds})`);
        return { wall, cpu: wall };
      },
    });
    const [headPose, tracker, next] = [await createHeadPose(), await createTracker(), cycle(clip)];
    let frame = 0;
    const inNode = {
      'detection and pose': () => headPose.estimate(next()),
      tracking: () => tracker.update(clip[frame % clip.length], (frame++ * 1000) / 30),
    };
    for (const [task, run] of Object.entries(inNode)) {
      await compare(`A 640×480 frame, ${task}, by engine`, [contender('Node', run), inPage('Chromium', task)], {
        seconds: 0.3,
      });
    }
    await page.evaluate('startCamera()');
    const routes = [
      'readPixels',
      'readPixels in colour',
      'createImageBitmap and a canvas',
      'VideoFrame.copyTo as RGBA',
    ];
    await compare(
      'From a 640×480 camera to pixels, in Chromium',
      routes.map((route) => inPage(route)),
      { seconds: 0.4 },
    );
  } finally {
    await browser.close();
    site.close();
  }
}
