import { statSync } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import { isInside } from '../node/list-photos.js';
import { wrongCall } from './flags.js';

/** The same for every name of one file, through links and on disks that ignore case. */
function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.dev}:${stats.ino}`;
  } catch {
    // Whoever opens the path reports what is wrong with it.
    return undefined;
  }
}

export function refuseOverwriting(outputs: Iterable<string>, inputs: readonly string[]): void {
  const taken = new Set(inputs.flatMap((input) => identityOf(input) ?? []));
  for (const output of outputs) {
    if (taken.has(identityOf(output) ?? '')) throw wrongCall(`${output} is an input. Write somewhere else.`);
  }
}

function commonFolder(files: readonly string[]): string {
  let folder = dirname(resolve(files[0] ?? '.'));
  for (const file of files) while (!isInside(file, folder) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/**
 * Each file's place in `folder`: its subfolders are kept, and `suffix` replaces its extension.
 * Names that would clash keep their extension, and then get a number. No place is an input.
 */
export function outputPaths(files: readonly string[], folder: string, suffix: string): Map<string, string> {
  const root = commonFolder(files);
  const key = (name: string): string => name.normalize().toLowerCase();
  const stemOf = (name: string): string => name.slice(0, name.length - extname(name).length);
  const names = new Map(files.map((file) => [file, relative(root, file).replaceAll(':', '')]));
  const uses = new Map<string, number>();
  for (const name of names.values()) uses.set(key(stemOf(name)), (uses.get(key(stemOf(name))) ?? 0) + 1);

  const taken = new Set<string>();
  const places = new Map<string, string>();
  for (const [file, name] of names) {
    const wanted = uses.get(key(stemOf(name))) === 1 ? stemOf(name) : name;
    let free = wanted;
    for (let copy = 2; taken.has(key(free)); copy++) free = `${wanted}-${copy}`;
    taken.add(key(free));
    places.set(file, join(folder, free + suffix));
  }
  refuseOverwriting(places.values(), files);
  return places;
}
