// examples/server.js on the loopback address, under 64 clients, with a tenth of the uploads bad.
// Usage: tsx bench/server.ts DATA
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import pMap from 'p-map';
import { startExampleServer } from '../test/support/server.js';
import { cycle, testFaces } from './support/frames.js';
import { record } from './support/index.js';

const [CLIENTS, REQUESTS, STAGES] = [64, 1000, 6];
const headPose = await createHeadPose();
const good = await pMap(await testFaces(40), async ({ image }) => {
  const body = readFileSync(image);
  return { body, status: 200, answer: JSON.stringify(headPose.estimate(await readImage(body))) };
});
const bad = [
  { body: good[0].body.subarray(0, 5000), status: 400, answer: 'IMAGE_UNREADABLE' },
  { body: Buffer.from('not a photo'), status: 415, answer: 'IMAGE_UNSUPPORTED' },
  { body: Buffer.alloc(0), status: 400, answer: 'IMAGE_UNREADABLE' },
];
const [nextGood, nextBad] = [cycle(good), cycle(bad)];
const uploads = Array.from({ length: REQUESTS }, (_, index) => (index % 10 === 0 ? nextBad() : nextGood()));

const server = await startExampleServer();
try {
  let wrong = 0;
  async function upload({ body, status, answer }: (typeof uploads)[number]): Promise<void> {
    const response = await fetch(server.url, { method: 'POST', body });
    if (response.status !== status || !(await response.text()).includes(answer)) wrong++;
  }
  const megabytes: number[] = [];
  const start = performance.now();
  for (let stage = 0; stage < STAGES; stage++) {
    await pMap(uploads, upload, { concurrency: CLIENTS });
    megabytes.push(Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024));
  }
  record(`The example server, ${CLIENTS} clients`, {
    requests: STAGES * REQUESTS,
    'wrong answers': wrong,
    'requests a second': (1000 * STAGES * REQUESTS) / (performance.now() - start),
    [`memory after each ${REQUESTS} (MB)`]: megabytes.join(' '),
  });
} finally {
  server.stop();
}
