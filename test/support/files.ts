import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const ASTRONAUT = join(ROOT, 'fixtures/astronaut.jpg');
export const HOPPER = join(ROOT, 'fixtures/hopper.jpg');
export const FACES = join(ROOT, 'fixtures/faces.csv');
export const ASTRONAUT_BOX = { x: 178, y: 62, width: 92, height: 114 };
export const HOPPER_BOX = { x: 172, y: 112, width: 182, height: 220 };

/** Call it at the top of a test file. It returns a function that gives paths in a folder that is removed afterwards. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'headpose-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...names) => join(folder, ...names);
}
