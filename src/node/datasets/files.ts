import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { TableError } from '../../errors.js';
import { findFiles } from '../list-photos.js';
import { causeOf } from '../read-file.js';

export interface DatasetOptions {
  /** Which part of a set that has several. */
  split?: string;
  /** Receives a line on whatever was left out. */
  onReport?: (line: string) => void;
}

/** Absolute paths, in order. `expected` says what a folder with no match should have held. */
export async function datasetFiles(folder: string, pattern: string, expected: string): Promise<string[]> {
  const files = await findFiles(resolve(folder), pattern);
  if (files.length === 0) throw new TableError('INVALID_DATASET', `${folder} holds no ${expected}.`);
  return files;
}

/** Reads and parses a file of labels, and names it in any error. */
export async function readLabels<Labels>(file: string, parse: (bytes: Buffer) => Labels): Promise<Labels> {
  try {
    return parse(await readFile(file));
  } catch (cause) {
    throw new TableError('INVALID_DATASET', `${file} could not be read: ${causeOf(cause)}.`, { cause });
  }
}
