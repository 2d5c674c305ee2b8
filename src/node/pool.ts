import { availableParallelism } from 'node:os';
import { isSharedArrayBuffer } from 'node:util/types';
import pLimit from 'p-limit';
import { pMapIterable } from 'p-map';
import { Piscina } from 'piscina';
import { HeadPoseError, messageOf, UsageError, WorkerError } from '../errors.js';
import type { EstimateOptions } from '../estimator/estimator.js';
import { checkBox, type Box } from '../input/box.js';
import { checkImage, MAX_PIXELS, type Frame, type Image } from '../input/image.js';
import { AN_ARRAY, checkOptions, describeValue, integerFrom, isRecord, oneOf, type Rule } from '../input/options.js';
import { cloneableOptions } from '../worker-options.js';
import { valueOf } from '../worker-reply.js';
import { METHODS, type FaceOf, type Method, type OptionsOf } from './methods.js';
import type { PoolAnswer } from './pool-worker.js';
import { readImage, type ImageSource, type ReadImageOptions } from './read-image.js';
import { SpareBuffers } from './spare-buffers.js';

export interface PoolSettings<Name extends Method> extends ReadImageOptions {
  /** Default `cascade`. */
  method?: Name;
  /** Default: one for each core. */
  workers?: number;
  /** How many jobs may wait before `estimate` refuses with `QUEUE_FULL`. Default 1024. */
  maxQueue?: number;
}

/** The pool's own settings, beside the options of its method. */
export type PoolOptions<Name extends Method> = PoolSettings<Name> & OptionsOf<Name>;

export interface JobOptions extends EstimateOptions {
  /** Cancels the job, which then fails with `CANCELLED`. */
  signal?: AbortSignal;
}

export interface PhotoResult<Face> {
  width: number;
  height: number;
  faces: Face[];
}

/** A photo's path, its file's bytes, or decoded pixels. */
export type PoolInput = ImageSource | Image;

export interface Pool<Face> {
  /** How many jobs keep every worker busy. */
  readonly concurrency: number;
  /** Pixels are copied at once, unless they lie in a `SharedArrayBuffer`. */
  estimate(input: PoolInput, options?: JobOptions): Promise<PhotoResult<Face>>;
  /** One result or error for each input, in order. It takes inputs only as fast as the caller takes results. */
  map(
    inputs: Iterable<PoolInput> | AsyncIterable<PoolInput>,
    options?: { signal?: AbortSignal },
  ): AsyncIterable<PhotoResult<Face> | { error: HeadPoseError }>;
  /** Finishes the jobs that were accepted, then stops the workers. */
  close(): Promise<void>;
}

const A_SIGNAL: Rule = { accepts: (value) => isRecord(value) && 'aborted' in value, expected: 'an AbortSignal' };
const POOL_RULES = {
  method: oneOf(...Object.keys(METHODS)),
  workers: integerFrom(1, 256),
  maxQueue: integerFrom(0, 1_000_000),
  maxPixels: integerFrom(1, MAX_PIXELS),
};

function cancelled(signal: AbortSignal): WorkerError {
  return new WorkerError('CANCELLED', 'the job was cancelled.', { cause: signal.reason });
}

/** The worker is left to finish: that takes less time than starting another. */
function unlessCancelled<Result>(job: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  if (!signal) return job;
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(cancelled(signal));
    signal.addEventListener('abort', cancel);
    void job.then(resolve, reject).finally(() => signal.removeEventListener('abort', cancel));
  });
}

/** Pixels that can be handed to a worker without taking them from the caller. */
function sendable(image: Image, spares: SpareBuffers): Frame {
  const frame = checkImage(image);
  return isSharedArrayBuffer(frame.data.buffer) ? frame : { ...frame, data: spares.copyOf(frame.data) };
}

function plainBox(box: Box, frame: Frame): Box {
  checkBox(box, frame);
  return { x: box.x, y: box.y, width: box.width, height: box.height };
}

/** Runs a method on worker threads. Photos are decoded on Node's own thread pool, so that a worker never waits. */
export async function createPool<Name extends Method = 'cascade'>(
  poolOptions: PoolOptions<Name> = {} as PoolOptions<Name>,
): Promise<Pool<FaceOf<Name>>> {
  type Face = FaceOf<Name>;
  if (!isRecord(poolOptions as unknown)) {
    throw new UsageError('INVALID_OPTION', `options must be an object, got ${describeValue(poolOptions)}.`);
  }
  const { method = 'cascade', workers = availableParallelism(), maxQueue = 1024, maxPixels, ...options } = poolOptions;
  checkOptions({ method, workers, maxQueue, maxPixels }, POOL_RULES);
  const threads = new Piscina({
    filename: new URL('pool-worker.js', import.meta.url).href,
    workerData: { method, options: cloneableOptions(options) },
    minThreads: workers,
    maxThreads: workers,
    recordTiming: false,
  });
  // A worker that dies while idle has no job to fail, and is replaced.
  threads.on('error', () => {});
  const concurrency = 2 * workers + 1;
  const limit = pLimit(concurrency);
  const spares = new SpareBuffers(concurrency);
  const accepted = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  async function inWorker(image?: Frame, boxes?: Box[]): Promise<Face[]> {
    const buffer = image?.data.buffer;
    const lent = isSharedArrayBuffer(buffer) ? undefined : buffer;
    const transferList = (lent ? [lent] : []) as never;
    const answer: PoolAnswer<Face> = await threads
      .run({ image, boxes, lent }, { transferList })
      .catch((cause: unknown) => {
        throw new WorkerError('WORKER_DIED', `the job's worker died: ${messageOf(cause)}.`, { cause });
      });
    if (answer.lent) spares.keep(answer.lent);
    return valueOf(answer.reply);
  }

  async function submit(input: PoolInput, job: JobOptions, room: number): Promise<PhotoResult<Face>> {
    if (closing) throw new UsageError('DISPOSED', 'this pool was closed. Create a new one.');
    checkOptions(job, { boxes: AN_ARRAY, signal: A_SIGNAL });
    const { boxes, signal } = job;
    if (signal?.aborted) throw cancelled(signal);
    if (accepted.size >= concurrency + room) {
      throw new WorkerError('QUEUE_FULL', `${room} jobs are waiting already. Try later, or use map().`);
    }
    const pixels = isRecord(input) && 'data' in input ? sendable(input as Image, spares) : undefined;
    const result = limit(async () => {
      if (signal?.aborted) throw cancelled(signal);
      const image = pixels ?? sendable(await readImage(input as ImageSource, { maxPixels }), spares);
      const faces = await inWorker(
        image,
        boxes?.map((box) => plainBox(box, image)),
      );
      return { width: image.width, height: image.height, faces };
    }).finally(() => accepted.delete(result));
    accepted.add(result);
    return unlessCancelled(result, signal);
  }

  const pool: Pool<Face> = {
    concurrency,
    estimate: (input, job = {}) => submit(input, job, maxQueue),
    map(inputs, { signal } = {}) {
      const settle = (error: HeadPoseError): { error: HeadPoseError } => {
        if (!(error instanceof HeadPoseError) || /CANCELLED|DISPOSED/.test(error.code)) throw error;
        return { error };
      };
      return pMapIterable(inputs, (input) => submit(input, { signal }, Infinity).catch(settle), { concurrency });
    },
    close: () => (closing ??= Promise.allSettled(accepted).then(() => threads.destroy())),
  };

  const started = await Promise.allSettled(Array.from({ length: workers }, () => inWorker()));
  const failure = started.find((start) => start.status === 'rejected');
  if (!failure) return pool;
  await pool.close();
  throw failure.reason;
}
