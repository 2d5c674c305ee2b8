// Bundles the compiled modules. Each output lies as deep as dist/files/, so the URLs of the default files still hold.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

function bundle(outdir, subpaths, { entryPoints, ...options }) {
  rmSync(outdir, { recursive: true, force: true });
  return build({
    entryPoints: {
      index: 'dist/index.js',
      bare: 'dist/bare.js',
      ...Object.fromEntries(subpaths.map((name) => [name, `dist/${name}/index.js`])),
      ...entryPoints,
    },
    outdir,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    conditions: ['production'],
    ...options,
  });
}

// For a plain <script type="module">, which resolves no package names.
await bundle('dist/web', ['patch-forest', 'segmentation', 'tracking', 'features', 'draw', 'browser'], {
  entryPoints: { worker: 'dist/browser/worker.js' },
  splitting: true,
  minify: true,
});

// For Node, which spends longer on opening forty modules than on loading the models. The errors stay in their own
// module, so that every subpath throws the same classes.
await bundle('dist/joined', ['tracking'], { platform: 'node', external: ['./dist/errors.js'] });
