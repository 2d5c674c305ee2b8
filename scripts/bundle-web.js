// Writes dist/web/: each page-side subpath as a module that a plain <script type="module"> can import.
// It lies as deep as dist/files/, so the URLs of the default files still hold.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const subpaths = ['patch-forest', 'segmentation', 'tracking', 'features', 'draw', 'browser'];

rmSync('dist/web', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'dist/index.js',
    bare: 'dist/bare.js',
    worker: 'dist/browser/worker.js',
    ...Object.fromEntries(subpaths.map((name) => [name, `dist/${name}/index.js`])),
  },
  outdir: 'dist/web',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  conditions: ['production'],
});
