import { stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { glob } from 'tinyglobby';

/** How drawings end. A search skips them, so that a second run does not take them for photos. */
export const DRAWING_SUFFIX = '.pose.jpg';

/** HEIC is listed so that it gets a message, instead of being passed over. */
const PHOTO = '**/*.{jpg,jpeg,jpe,jfif,png,webp,avif,tif,tiff,gif,bmp,heic,heif}';

export function isInside(path: string, folder: string): boolean {
  const route = relative(folder, path);
  return route !== '' && route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** Paths under `folder`, less hidden ones, in an order that is the same on every machine. */
export async function findFiles(folder: string, pattern: string): Promise<string[]> {
  const found = await glob(pattern, { cwd: folder, caseSensitiveMatch: false, expandDirectories: false });
  return found.sort().map((name) => join(folder, name));
}

/** Each file as it is, and each folder's photos at any depth. `outputs` is a subfolder to leave out. */
export async function listPhotos(paths: readonly string[], outputs?: string): Promise<string[]> {
  const lists: string[][] = [];
  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    const isOutput = (file: string): boolean =>
      file.endsWith(DRAWING_SUFFIX) || (outputs !== undefined && isInside(outputs, path) && isInside(file, outputs));
    lists.push(isFolder ? (await findFiles(path, PHOTO)).filter((file) => !isOutput(file)) : [path]);
  }
  return lists.flat();
}
