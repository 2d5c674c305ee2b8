import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The suite's first argument: the folder that holds the data sets. Without it, suites run on the fixtures. */
export const dataFolder: string | undefined = process.argv[2] && resolve(process.argv[2]);

export function fixture(name: string): string {
  return fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));
}

const temporary: string[] = [];
process.on('exit', () => temporary.forEach((folder) => rmSync(folder, { recursive: true })));

/** A folder that is removed at exit. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'headpose-bench-'));
  temporary.push(folder);
  return folder;
}

/** Hands a native peer the very same pixels. */
export function temporaryFile(bytes: Uint8Array): string {
  const file = join(temporaryFolder(), 'input');
  writeFileSync(file, bytes);
  return file;
}
