import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createHeadPose } from 'headpose-forest';
import { createPool, readImage } from 'headpose-forest/node';
import { ASTRONAUT, ASTRONAUT_BOX, HOPPER, ROOT } from '../support/files';

const threads = [];
subscribe('worker_threads', ({ worker }) => threads.push(worker));

const headPose = await createHeadPose();
const [astronaut, hopper] = await Promise.all([ASTRONAUT, HOPPER].map((file) => readImage(file)));
const resultOf = (image, options?) => ({
  width: image.width,
  height: image.height,
  faces: headPose.estimate(image, options),
});
const boxes = [ASTRONAUT_BOX];
const codesOf = async (jobs) => (await Promise.allSettled(jobs)).map(({ reason }) => reason?.code ?? 'done');

const pool = await createPool({ workers: 2, maxQueue: 10 });
afterAll(() => pool.close());

test("a path, a file's bytes, pixels and shared pixels all give the library's result", async () => {
  const shared = new Uint8Array(new SharedArrayBuffer(astronaut.data.length + 7)).subarray(7);
  shared.set(astronaut.data);
  for (const input of [
    ASTRONAUT,
    pathToFileURL(ASTRONAUT),
    readFileSync(ASTRONAUT),
    astronaut,
    { ...astronaut, data: shared },
  ]) {
    expect(await pool.estimate(input)).toEqual(resultOf(astronaut));
  }
});

test('the caller may reuse its pixels at once', async () => {
  const data = Buffer.from(astronaut.data);
  const job = pool.estimate({ ...astronaut, data }, { boxes });
  data.fill(0);
  expect(await job).toEqual(resultOf(astronaut, { boxes }));
});

test('map keeps the order, reports a bad input in its place, and reads no further ahead than it must', async () => {
  let taken = 0;
  function* inputs() {
    for (; taken < 1000; taken++) yield [HOPPER, 'absent.jpg', astronaut][taken % 3];
  }
  const results = [];
  for await (const result of pool.map(inputs())) if (results.push(result) === 4) break;
  const failure = { error: expect.objectContaining({ name: 'ImageError', code: 'IMAGE_UNREADABLE' }) };
  expect(results).toEqual([resultOf(hopper), failure, resultOf(astronaut), resultOf(hopper)]);
  expect(taken).toBeLessThanOrEqual(5 + pool.concurrency);
});

test('a cancelled job fails alone', async () => {
  const controller = new AbortController();
  const jobs = [undefined, controller.signal, undefined].map((signal) => pool.estimate(astronaut, { boxes, signal }));
  controller.abort();
  expect(await codesOf(jobs)).toEqual(['done', 'CANCELLED', 'done']);
});

test('bad jobs get their own codes', async () => {
  const jobs = [
    pool.estimate(astronaut, { boxes: [{ ...ASTRONAUT_BOX, x: NaN }] }),
    pool.estimate({ ...astronaut, width: 3 }),
    pool.estimate(astronaut, { box: ASTRONAUT_BOX }),
    pool.estimate(null),
  ];
  expect(await codesOf(jobs)).toEqual(['INVALID_BOX', 'INVALID_IMAGE', 'INVALID_OPTION', 'INVALID_IMAGE']);
});

test('a worker that dies fails only its own job, and the pool goes on', async () => {
  const many = Array(300).fill(ASTRONAUT_BOX);
  const jobs = Array.from({ length: 6 }, () => pool.estimate(astronaut, { boxes: many }));
  const codes = codesOf(jobs);
  await new Promise(setImmediate);
  await threads[0].terminate();
  expect((await codes).filter((code) => code !== 'done').join()).toMatch(/^(WORKER_DIED)?$/);
  expect(await codesOf([pool.estimate(hopper), pool.estimate(hopper), pool.estimate(hopper)])).toEqual(
    Array(3).fill('done'),
  );
  expect(threads).toHaveLength(3);
});

test('a full queue refuses at once, and closing finishes what was accepted', async () => {
  const small = await createPool({ workers: 1, maxQueue: 2, models: { detector: false } });
  const codes = codesOf(Array.from({ length: small.concurrency + 3 }, () => small.estimate(astronaut, { boxes })));
  await small.close();
  expect(await codes).toEqual([...Array(small.concurrency + 2).fill('done'), 'QUEUE_FULL']);
  await expect(small.estimate(astronaut)).rejects.toMatchObject({ code: 'DISPOSED' });
});

test('a bad model or option fails the creation, with its own code', async () => {
  const pose = pathToFileURL(`${ROOT}package.json`);
  await expect(createPool({ workers: 1, models: { pose } })).rejects.toMatchObject({
    name: 'ModelError',
    code: 'NOT_A_MODEL',
  });
  await expect(createPool({ workers: 0 })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});
