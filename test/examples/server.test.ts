import { readFileSync } from 'node:fs';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import { ASTRONAUT, HOPPER } from '../support/files';
import { startExampleServer } from '../support/server';

const server = await startExampleServer();
afterAll(server.stop);

const headPose = await createHeadPose();
const photos = [ASTRONAUT, HOPPER].map((file) => readFileSync(file));
const facesIn = await Promise.all(photos.map(async (photo) => headPose.estimate(await readImage(photo))));

async function post(body) {
  const response = await fetch(server.url, { method: 'POST', body });
  const { faces, code } = await response.json();
  return [response.status, faces ?? code];
}

test('64 clients at once, some with bad uploads, each get their own answer', async () => {
  const bad = [
    [photos[0].subarray(0, 9000), [400, 'IMAGE_UNREADABLE']],
    ['not a photo', [415, 'IMAGE_UNSUPPORTED']],
    ['', [400, 'IMAGE_UNREADABLE']],
  ];
  const uploads = Array.from({ length: 64 }, (_, client) =>
    client % 10 === 0 ? bad[client % 3] : [photos[client % 2], [200, facesIn[client % 2]]],
  );
  expect(await Promise.all(uploads.map(([body]) => post(body)))).toEqual(uploads.map(([, answer]) => answer));
});

test('a form is read, and an outsized upload is refused', async () => {
  const form = new FormData();
  form.set('picture', new Blob([photos[1]]), 'me.jpg');
  expect(await post(form)).toEqual([400, 'BAD_FORM']);
  form.set('photo', new Blob([photos[1]]), 'me.jpg');
  expect(await post(form)).toEqual([200, facesIn[1]]);
  expect(await post(Buffer.alloc(26e6))).toEqual([413, 'IMAGE_TOO_LARGE']);
});
