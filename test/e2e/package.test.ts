import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import { filmAstronaut, launchChromium, openPage, serve } from '../support/browser';
import { ASTRONAUT, ROOT, scratchFolder } from '../support/files';
import { startVite } from '../support/vite';

const scratch = scratchFolder();
const [{ yaw }] = (await createHeadPose()).estimate(await readImage(ASTRONAUT));
const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...process.env, NODE_ENV: undefined } })).stdout;
const tool = (name) => join(ROOT, 'node_modules/.bin', name);

async function install(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  cpSync(ASTRONAUT, join(folder, 'astronaut.jpg'));
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
}

/** From CommonJS, with the one import() that it needs. */
const PRINT_YAW = `Promise.all([import('headpose-forest'), import('headpose-forest/node')]).then(async ([core, node]) =>
  console.log((await core.createHeadPose()).estimate(await node.readImage('astronaut.jpg'))[0].yaw))`;

async function expectToEstimate(folder) {
  const line = await run(folder, 'node_modules/.bin/headpose', 'pose', 'astronaut.jpg', '--json');
  expect(JSON.parse(line).faces[0].yaw).toBe(yaw);
  expect(await run(folder, process.execPath, '--input-type=commonjs', '-e', PRINT_YAW)).toBe(`${yaw}\n`);
}

describe('from npm pack', () => {
  const app = scratch('app');
  let browser, tarball;

  beforeAll(async () => {
    const name = await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', scratch());
    tarball = scratch(name.trim());
    await install(app, tarball);
    cpSync(join(ROOT, 'test/e2e/site'), app, { recursive: true });
    browser = await launchChromium(filmAstronaut(scratch('camera.y4m')));
  });
  afterAll(() => browser?.close());

  test('the CLI and the library estimate a photo', () => expectToEstimate(app));

  test('publint and arethetypeswrong find nothing', async () => {
    expect(await run(ROOT, tool('publint'), 'run', '--strict', tarball)).toMatch(/All good/);
    await run(ROOT, tool('attw'), '--profile', 'esm-only', '--no-definitely-typed', tarball);
  });

  test('importing a page-side subpath loads nothing and adds no global', async () => {
    const script = `const before = Object.keys(globalThis).join();
      globalThis.fetch = WebAssembly.compile = WebAssembly.instantiate = () => process.exit(1);
      for (const path of ['', '/bare', '/patch-forest', '/segmentation', '/tracking', '/features', '/draw', '/browser'])
        await import('headpose-forest' + path);
      console.log(Object.keys(globalThis).join() === before);`;
    expect(await run(app, process.execPath, '--input-type=module', '-e', script)).toBe('true\n');
  });

  test('every subpath throws the error classes that the main entry exports', async () => {
    const script = `const { ImageError } = await import('headpose-forest');
      const tracker = await (await import('headpose-forest/tracking')).createTracker();
      const { readImage } = await import('headpose-forest/node');
      for (const fail of [async () => tracker.update({}, 0), () => readImage('absent.jpg')])
        console.log(await fail().catch((error) => error instanceof ImageError));`;
    expect(await run(app, process.execPath, '--input-type=module', '-e', script)).toBe('true\ntrue\n');
  });

  test('a server bundle from esbuild needs no other file', async () => {
    const pose = `estimate({ data: new Uint8Array(400), width: 10, height: 10 })`;
    writeFileSync(
      join(app, 'server.js'),
      `import('headpose-forest').then(async (m) => console.log((await m.createHeadPose()).${pose}))`,
    );
    await run(app, tool('esbuild'), 'server.js', '--bundle', '--platform=node', `--outfile=${scratch('server.cjs')}`);
    expect(await run(scratch(), process.execPath, 'server.cjs')).toBe('[]\n');
  });

  const pageFor = (script) =>
    `<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="${script}"></script>`;
  const BUNDLERS = {
    async Vite(entry, out) {
      writeFileSync(join(app, 'index.html'), pageFor(entry));
      await run(app, tool('vite'), 'build', '--outDir', out);
    },
    async webpack(entry, out) {
      const config = JSON.stringify({ mode: 'production', entry: `./${entry}`, output: { path: out } });
      const script = `require('webpack')({ ...${config}, context: process.argv[1] }, (error, stats) => {
        if (error || stats.hasErrors()) throw error ?? new Error(stats.toString());
      })`;
      await run(ROOT, process.execPath, '--input-type=commonjs', '-e', script, app);
      writeFileSync(join(out, 'index.html'), pageFor('main.js'));
    },
    async esbuild(entry, out) {
      const worker = entry === 'app.js' ? ['worker=headpose-forest/browser/worker'] : [];
      await run(app, tool('esbuild'), entry, ...worker, '--bundle', '--format=esm', `--outdir=${out}`);
      writeFileSync(join(out, 'index.html'), pageFor(entry));
    },
  };

  async function expectToRun(url) {
    const { page, errors } = await openPage(browser, url, { permissions: ['camera'] });
    expect(await (await page.waitForFunction(() => globalThis.outcome)).jsonValue()).toEqual({
      yaw: expect.closeTo(yaw, -0.5),
      tracked: 1,
    });
    expect(errors).toEqual([]);
    await page.close();
  }

  test.each(Object.keys(BUNDLERS))('%s builds a page that works, with only the files that it needs', async (name) => {
    await BUNDLERS[name]('app.js', scratch(name));
    expect(readdirSync(scratch(name), { recursive: true }).join()).not.toMatch(/segmentation|patch-forest|papers/);
    cpSync(ASTRONAUT, scratch(name, 'astronaut.jpg'));
    const site = await serve(scratch(name));
    await expectToRun(site.url).finally(site.close);
  });

  test.each(Object.keys(BUNDLERS))('%s puts no weights in a bundle on /bare', async (name) => {
    const out = scratch(`${name}-bare`);
    await BUNDLERS[name]('bare.js', out);
    const files = readdirSync(out, { recursive: true });
    expect(files.join()).not.toMatch(/\.hpf|\.wasm/);
    expect(files.reduce((bytes, file) => bytes + statSync(join(out, file)).size, 0)).toBeLessThan(100_000);
  });

  test("Vite's development server runs the page", async () => {
    writeFileSync(join(app, 'index.html'), pageFor('app.js'));
    const site = await startVite(app);
    await expectToRun(site.url).finally(site.close);
  });
});

// npm builds it from its source, with all the development dependencies.
test('from a git URL, the CLI and the library estimate a photo', async () => {
  const repository = scratch('source.git');
  await run(ROOT, 'git', 'init', '--quiet', '--bare', repository);
  const identity = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((is) => [
    '-c',
    is,
  ]);
  const git = (...args) => run(ROOT, 'git', ...identity, '--git-dir', repository, '--work-tree', ROOT, ...args);
  await git('add', '--all');
  await git('commit', '--quiet', '--message', 'The working tree');
  await install(scratch('git'), `git+file://${repository}`);
  await expectToEstimate(scratch('git'));
}, 600_000);
