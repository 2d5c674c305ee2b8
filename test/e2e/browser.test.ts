import { readFileSync } from 'node:fs';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import { filmAstronaut, launchChromium, openPage, serve } from '../support/browser';
import { ASTRONAUT, ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const [expected] = (await createHeadPose()).estimate(await readImage(ASTRONAUT));
const cascade = readFileSync(`${ROOT}models/cascade.hpf`);

const site = await serve(ROOT, ({ url }, response) => {
  if (url === '/half.hpf') return response.end(cascade.subarray(0, cascade.length / 2));
  if (url === '/strict') response.setHeader('content-security-policy', "default-src 'self'");
  if (!url.includes('.')) return response.setHeader('content-type', 'text/html').end('<!DOCTYPE html><video></video>');
  if (url === '/favicon.ico') return response.end();
});
const browser = await launchChromium(filmAstronaut(scratch('camera.y4m')));
afterAll(() => browser.close().then(site.close));

/** Runs `script` in a new page, and hands it the page-side modules as one object. */
async function inPage(script, { path = '/', permissions = ['camera'] } = {}) {
  const { page } = await openPage(browser, site.url + path, { permissions });
  const modules = await page.evaluateHandle(async () => {
    const all = await Promise.all(['index', 'browser', 'draw'].map((name) => import(`/dist/web/${name}.js`)));
    const failureOf = (promise) =>
      promise.then(
        () => 'no error',
        ({ code, message }) => `${code}: ${message}`,
      );
    return Object.assign({ failureOf, video: document.querySelector('video') }, ...all);
  });
  return modules.evaluate(script).finally(() => page.close());
}

test('an image, a canvas, a bitmap and a video frame all give the pose that Node does', async () => {
  const yaws = await inPage(async ({ createHeadPose, readPixels }) => {
    const image = Object.assign(new Image(50, 50), { src: '/fixtures/astronaut.jpg' });
    const { data } = await readPixels(image);
    const canvas = Object.assign(document.createElement('canvas'), { width: 512, height: 512 });
    canvas.getContext('2d').drawImage(image, 0, 0);
    const planes = new Uint8Array(512 * 768).fill(128);
    for (let at = 0; at < 512 * 512; at++)
      planes[at] = 16 + 0.257 * data[4 * at] + 0.504 * data[4 * at + 1] + 0.098 * data[4 * at + 2];
    const yuv = new VideoFrame(planes, { format: 'I420', codedWidth: 512, codedHeight: 512, timestamp: 0 });
    const sources = [image, canvas, await createImageBitmap(image), new VideoFrame(canvas, { timestamp: 0 }), yuv];
    const [headPose, results] = [await createHeadPose(), []];
    for (const source of sources) {
      const pixels = await readPixels(source);
      results.push([pixels.format ?? 'rgba', ...headPose.estimate(pixels).map(({ yaw }) => yaw)]);
    }
    return results;
  });
  expect(yaws.map(([format]) => format)).toEqual(['rgba', 'rgba', 'rgba', 'rgba', 'gray']);
  for (const [, yaw] of yaws) expect(Math.abs(yaw - expected.yaw)).toBeLessThan(2);
});

test('a rotated video frame is read as it is displayed', async () => {
  const size = await inPage(async ({ readPixels }) => {
    const layout = { format: 'I420', codedWidth: 8, codedHeight: 4, timestamp: 0, rotation: 90 };
    const { width, height } = await readPixels(new VideoFrame(new Uint8Array(48), layout));
    return [width, height];
  });
  expect(size).toEqual([4, 8]);
});

test('the camera is tracked, in the page and in a worker, until it is stopped', async () => {
  const runs = await inPage(async ({ openCamera, trackVideo, video }) => {
    const [close, runs] = [await openCamera(video), []];
    for (const worker of [false, true]) {
      const ids = [];
      await new Promise((resolve, onError) => {
        const count = (faces) =>
          ids.push(faces.map(({ id }) => id).join()) === 8 && tracking.then(({ stop }) => resolve(stop()));
        const tracking = trackVideo(video, count, {
          worker,
          onError,
          maxFaces: 1,
          models: { pose: 'models/cascade.hpf' },
        });
        tracking.catch(onError);
      });
      runs.push(ids);
    }
    close();
    return runs;
  });
  for (const ids of runs) expect(ids).toEqual(Array(8).fill(expect.stringMatching(/^\d+$/)));
});

test('a canvas is drawn on just as the SVG says', async () => {
  const [painted, different] = await inPage(async ({ drawFaces, facesToSvg, readPixels }) => {
    const faces = [{ box: { x: 30, y: 30, width: 60, height: 70 }, yaw: 30, pitch: 10, roll: -20 }];
    const canvas = new OffscreenCanvas(128, 128);
    drawFaces(canvas.getContext('2d'), faces);
    const svg = Object.assign(new Image(), {
      src: `data:image/svg+xml,${encodeURIComponent(facesToSvg(canvas, faces))}`,
    });
    const [a, b] = [(await readPixels(canvas)).data, (await readPixels(svg)).data];
    return [a.filter(Boolean).length, a.filter((value, at) => Math.abs(value - b[at]) > 64).length];
  });
  expect(painted).toBeGreaterThan(2000);
  expect(different).toBeLessThan(painted / 50);
});

test('each way of failing names its cause', async () => {
  const failures = await inPage(
    async ({ createHeadPose, failureOf, openCamera, readPixels, trackVideo, video }) => {
      const failures = [];
      for (const pose of ['/absent.hpf', '/page', '/half.hpf'])
        failures.push(await failureOf(createHeadPose({ models: { pose } })));
      failures.push(await failureOf(trackVideo(video, () => {}, { worker: true, models: { pose: '/page' } })));
      failures.push(await failureOf(trackVideo(video, () => {}, { worker: new Worker('/absent.js') })));
      failures.push(await failureOf(readPixels(video)), await failureOf(openCamera(video)));
      WebAssembly.validate = () => false;
      return [...failures, await failureOf(createHeadPose({ wasm: '/wasm/core.wasm' }))];
    },
    { permissions: [] },
  );
  expect(failures).toEqual(
    [
      /^LOAD_FAILED: \/absent.hpf .* 404/,
      /^NOT_A_MODEL: .*<!DOCTYPE/,
      /^MODEL_CORRUPT: .*cut off/,
      /^NOT_A_MODEL: .*<!DOCTYPE/,
      /^WORKER_DIED: .*did not load/,
      /^IMAGE_UNREADABLE: .*no frame yet/,
      /^CAMERA_DENIED/,
      /^NO_SIMD/,
    ].map((cause) => expect.stringMatching(cause)),
  );
});

test('a content policy that forbids compiling is named', async () => {
  const failure = await inPage(({ createHeadPose, failureOf }) => failureOf(createHeadPose()), { path: '/strict' });
  expect(failure).toMatch(/^INVALID_WASM: .*wasm-unsafe-eval/s);
});

test('a model that the caller replaces is never fetched', async () => {
  site.requests.length = 0;
  await inPage(async ({ createHeadPose }) => {
    await createHeadPose({ models: { pose: '/models/cascade.hpf?mine', detector: '/models/detector.hpf?mine' } });
  });
  expect(site.requests.filter((url) => url.includes('.hpf')).sort()).toEqual([
    '/models/cascade.hpf?mine',
    '/models/detector.hpf?mine',
  ]);
});
