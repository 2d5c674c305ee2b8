import { truncateSync, writeFileSync } from 'node:fs';
import { createHeadPose } from 'headpose-forest';
import { serve } from '../support/browser';
import { ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const load = (pose) => createHeadPose({ models: { pose, detector: false } });

test('a model loads from a server, and one past the limit is refused by its length alone', async () => {
  writeFileSync(scratch('long.hpf'), 'HPFM');
  truncateSync(scratch('long.hpf'), 2 ** 32);
  // Its body never comes.
  const site = await serve(ROOT, ({ url }, response) => {
    if (url === '/long.hpf') response.writeHead(200, { 'content-length': 2 ** 32 }).flushHeaders();
    return response.headersSent;
  });
  try {
    await expect(load(`${site.url}/models/cascade.hpf`)).resolves.toHaveProperty('estimate');
    for (const source of [scratch('long.hpf'), `${site.url}/long.hpf`]) {
      await expect(load(source)).rejects.toMatchObject({ code: 'MODEL_TOO_LARGE' });
    }
  } finally {
    site.close();
  }
});
