// What it costs to have at all: cold start, memory and download. Usage: tsx bench/footprint.ts DATA
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { LIBRARIES } from './adapters/index.js';
import { sceneOf, testFaces } from './support/frames.js';
import {
  benchFile,
  compare,
  dataFolder,
  inNewProcess,
  record,
  temporaryFile,
  type Contender,
  type Skipped,
} from './support/index.js';

const pixels = temporaryFile((await sceneOf((await testFaces(125))[0])).image.data);

// Compiled ahead, so that no contender pays for TypeScript.
const probe = benchFile('results/process.mjs');
await build({
  entryPoints: [benchFile('probes/process.ts')],
  outfile: probe,
  bundle: true,
  format: 'esm',
  packages: 'external',
});

function run(name: string, frames: number): { wall: number; cpu: number; megabytes: number } {
  return inNewProcess(probe, name, dataFolder ?? '.', pixels, String(frames));
}

function entrant(name: string): Contender | Skipped {
  try {
    const facts = { 'peak memory (MB)': run(name, 20).megabytes };
    return { name, facts, time: async () => run(name, 1) };
  } catch (error) {
    const missing = /Cannot find module.*|ENOENT.*/.exec((error as Error).message);
    if (!missing) throw error;
    return { name, skipped: missing[0] };
  }
}

const libraries = Object.keys(LIBRARIES).filter((name) => !name.includes('1/4'));
await compare('Import to first result, in a new process', libraries.map(entrant), { warmUp: false });

const [bare, tracking] = [run('bare Node', 1).megabytes, run('tracking', 50_000).megabytes];
record('Peak memory over 50,000 tracked 640×480 frames', {
  'in all (MB)': tracking,
  'above bare Node (MB)': tracking - bare,
});

const gzipped = (bytes: Uint8Array): number => gzipSync(bytes, { level: 9 }).length / 1000;
const DOWNLOADS = {
  'detection and pose': ['index', 'wasm/core.wasm', 'models/detector.hpf', 'models/cascade.hpf'],
  'pose from boxes': ['index', 'wasm/core.wasm', 'models/cascade.hpf'],
  'tracking a camera': ['browser/index', 'wasm/core.wasm', 'models/detector.hpf', 'models/cascade.hpf'],
};
for (const [use, [entry, ...files]] of Object.entries(DOWNLOADS)) {
  const bundling = { bundle: true, minify: true, format: 'esm' as const, conditions: ['production'] };
  const { outputFiles } = await build({ ...bundling, entryPoints: [benchFile(`../dist/${entry}.js`)], write: false });
  const sizes = files.map((file) => [file, gzipped(readFileSync(benchFile(`../${file}`)))] as const);
  const parts = { JavaScript: gzipped(outputFiles[0].contents), ...Object.fromEntries(sizes) };
  record(`Download for ${use}, gzip (kB)`, { total: Object.values(parts).reduce((sum, size) => sum + size), ...parts });
}
