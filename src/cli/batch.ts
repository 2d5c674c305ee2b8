import { pMapIterable } from 'p-map';
import { HeadPoseError, UsageError } from '../errors.js';
import { checkBox, type Box } from '../input/box.js';
import type { Image } from '../input/image.js';
import { rowsByPhoto, type FaceRow } from '../node/face-row.js';
import type { Pool } from '../node/pool.js';
import { readImage } from '../node/read-image.js';
import { createProgress } from './terminal.js';

export interface Photo<Face> {
  file: string;
  image: Image;
  faces: Face[];
}

export interface Failure {
  file: string;
  error: HeadPoseError;
}

function failure(file: string, error: unknown): Failure {
  if (!(error instanceof HeadPoseError)) throw error;
  return { file, error };
}

async function* inOrder<Job, Result>(
  jobs: readonly Job[],
  concurrency: number,
  work: (job: Job) => Promise<Result>,
  alone?: boolean,
): AsyncGenerator<Result> {
  const progress = createProgress({ alone });
  let done = 0;
  try {
    for await (const result of pMapIterable(jobs, work, { concurrency })) {
      progress.show('photos', ++done, jobs.length);
      yield result as Result;
    }
  } finally {
    progress.stop();
  }
}

export interface PhotoBatch<Face, Result> {
  /** Without one, faces are detected. */
  box?: Box | 'whole';
  /** Runs beside other photos' work, and keeps what is needed of this one. */
  finish(photo: Photo<Face>): Result | Promise<Result>;
  /** Whether the batch prints nothing until it ends. */
  silent?: boolean;
}

/** One result or failure for each file, in order. */
export function estimatePhotos<Face, Result>(
  pool: Pool<Face>,
  files: readonly string[],
  { box, finish, silent }: PhotoBatch<Face, Result>,
): AsyncGenerator<Result | Failure> {
  async function estimate(file: string): Promise<Result> {
    const image = await readImage(file);
    const boxes = box && [box === 'whole' ? { x: 0, y: 0, width: image.width, height: image.height } : box];
    if (boxes) checkBoxOf(file, boxes[0], image);
    return finish({ file, image, faces: (await pool.estimate(image, { boxes })).faces });
  }
  return inOrder(files, pool.concurrency, (file) => estimate(file).catch((error) => failure(file, error)), silent);
}

function checkBoxOf(origin: string, box: Box, image: Image): void {
  try {
    checkBox(box, image);
  } catch (error) {
    throw new UsageError('INVALID_BOX', `${origin}: ${(error as Error).message}`);
  }
}

export interface RowBatch<Face, Result> {
  /** Gets a photo with a face for each of `rows`, and gives a result for each. */
  finish(photo: Photo<Face>, rows: FaceRow[]): Result[] | Promise<Result[]>;
  silent?: boolean;
}

/** One result or failure for each row, in order. Each photo is decoded once, and a bad box fails only its own row. */
export async function* estimateRows<Face, Result>(
  pool: Pool<Face>,
  rows: readonly FaceRow[],
  { finish, silent }: RowBatch<Face, Result>,
): AsyncGenerator<Result | Failure> {
  const ready = new Map<number, Result | Failure>();

  async function estimate([file, indices]: [string, number[]]): Promise<void> {
    let usable = indices;
    try {
      const image = await readImage(file);
      usable = indices.filter((index) => {
        try {
          checkBoxOf(rows[index].origin ?? file, rows[index].box, image);
          return true;
        } catch (error) {
          ready.set(index, failure(file, error));
          return false;
        }
      });
      const own = usable.map((index) => rows[index]);
      const { faces } = await pool.estimate(image, { boxes: own.map(({ box }) => box) });
      (await finish({ file, image, faces }, own)).forEach((result, place) => ready.set(usable[place], result));
    } catch (error) {
      for (const index of usable) ready.set(index, failure(file, error));
    }
  }

  const photos = inOrder(rowsByPhoto(rows), pool.concurrency, estimate, silent);
  for (let next = 0; !(await photos.next()).done;) {
    for (; ready.has(next); ready.delete(next++)) yield ready.get(next) as Result | Failure;
  }
}
