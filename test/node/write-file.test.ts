import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { saveFile } from 'headpose-forest/node';
import { ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();

test('a write that runs out of room leaves the old file whole, and nothing else', async () => {
  await saveFile(scratch('full/model.hpf'), 'old');
  const script = `import { saveFile } from 'headpose-forest/node';
    process.on('SIGXFSZ', () => {});
    await saveFile(process.argv[1], new Uint8Array(1e6)).catch(({ code }) => console.log(code));`;
  const command = 'ulimit -f 8; exec "$0" --input-type=module -e "$1" "$2"';
  const { stdout } = spawnSync('sh', ['-c', command, process.execPath, script, scratch('full/model.hpf')], {
    cwd: ROOT,
  });
  expect(String(stdout)).toBe('WRITE_FAILED\n');
  expect(readFileSync(scratch('full/model.hpf'), 'utf8')).toBe('old');
  expect(readdirSync(scratch('full'))).toEqual(['model.hpf']);
});

test('a link is written through', async () => {
  writeFileSync(scratch('target'), 'old and longer');
  symlinkSync(scratch('target'), scratch('link'));
  await saveFile(scratch('link'), 'new');
  expect([lstatSync(scratch('link')).isSymbolicLink(), readFileSync(scratch('target'), 'utf8')]).toEqual([true, 'new']);
});
