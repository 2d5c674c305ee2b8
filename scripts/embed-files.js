// Writes dist/embedded/: each module of dist/files/ again, for bundlers that do not follow `new URL()` to a file.
// The bytes are a dynamic import, so with code splitting a file that the caller replaces is still never fetched.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

const dist = new URL('../dist/', import.meta.url);
mkdirSync(new URL('embedded/', dist), { recursive: true });

for (const module of readdirSync(new URL('files/', dist)).filter((name) => name.endsWith('.js'))) {
  const { default: file } = await import(new URL(`files/${module}`, dist));
  // A model is absent until the build's own trainer has made it.
  if (!existsSync(file)) continue;
  const name = basename(file.pathname);
  const base64 = readFileSync(file, 'base64');
  writeFileSync(new URL(`embedded/${name}.js`, dist), `export default '${base64}';\n`);
  writeFileSync(
    new URL(`embedded/${module}`, dist),
    `import { embeddedFile } from '../model/embedded.js';\n` +
      `export default embeddedFile('${name}', () => import('./${name}.js'));\n`,
  );
}
