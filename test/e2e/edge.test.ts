import { readFileSync } from 'node:fs';
import { createContext, runInContext } from 'node:vm';
import { build } from 'esbuild';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import { ASTRONAUT, ROOT } from '../support/files';

// As edge runtimes are: no compiling, no fetch and no files.
test('/bare runs from a compiled module and bytes, where nothing may be compiled or loaded', async () => {
  const bundling = { bundle: true, globalName: 'bare', platform: 'neutral', format: 'iife', write: false };
  const { outputFiles } = await build({ ...bundling, entryPoints: [`${ROOT}dist/bare.js`] });
  const edge = createContext({ TextDecoder, URL }, { codeGeneration: { strings: false, wasm: false } });
  runInContext(outputFiles[0].text, edge);

  const [core, detector, pose] = ['wasm/core.wasm', 'models/detector.hpf', 'models/cascade.hpf'].map((file) =>
    readFileSync(ROOT + file),
  );
  const models = { detector, pose };
  await expect(edge.bare.createHeadPose({ wasm: core, models })).rejects.toMatchObject({ code: 'INVALID_WASM' });
  // The platform compiles the module, and hands it over as one of the context's own.
  const wasm = Object.setPrototypeOf(new WebAssembly.Module(core), runInContext('WebAssembly.Module.prototype', edge));
  const headPose = await edge.bare.createHeadPose({ wasm, models });
  const image = await readImage(ASTRONAUT);
  expect(headPose.estimate(image)).toEqual((await createHeadPose()).estimate(image));
});
