import type { HeadPoseOptions } from '../cascade/head-pose.js';
import { WorkerError } from '../errors.js';
import type { Image } from '../input/image.js';
import type { TrackedFace } from '../tracking/index.js';
import { cloneableOptions } from '../worker-options.js';
import { valueOf, type Reply } from '../worker-reply.js';
import type { WorkerCalls } from './worker.js';

/** A tracker, here or in a worker. `update` may take the image's buffer from the caller. */
export interface AnyTracker {
  update(image: Image, timestamp: number): TrackedFace[] | Promise<TrackedFace[]>;
  recenter(): unknown;
  reset(): unknown;
  dispose(): void;
}

export function startWorker(): Worker {
  return new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
}

export async function trackerIn(worker: Worker, options: HeadPoseOptions): Promise<AnyTracker> {
  const waiting: ((reply: Reply<never>) => void)[] = [];
  let death: Reply<never> | undefined;
  function end(message: string): void {
    worker.terminate();
    death = { error: { message } };
    for (const answer of waiting.splice(0)) answer(death);
  }
  worker.onmessage = ({ data }: MessageEvent<Reply<never>>) => waiting.shift()?.(data);
  worker.onerror = ({ message }) =>
    end(message ?? 'its script did not load. With esbuild, add headpose-forest/browser/worker as an entry point.');

  async function call<Name extends keyof WorkerCalls>(
    message: [Name, ...Parameters<WorkerCalls[Name]>],
    transfer: Transferable[] = [],
  ): Promise<Awaited<ReturnType<WorkerCalls[Name]>>> {
    if (death) return valueOf(death);
    worker.postMessage(message, transfer);
    return valueOf(await new Promise<Reply<never>>((answer) => waiting.push(answer)));
  }

  const dispose = (): void => end('it was stopped.');
  try {
    // A relative address means the same in the worker as in the page.
    await call(['create', cloneableOptions(options, (address) => new URL(address, document.baseURI).href)]);
  } catch (error) {
    dispose();
    throw error;
  }
  // A dead worker shows in the next update.
  const unlessDead = (error: unknown): void => {
    if (!(error instanceof WorkerError)) throw error;
  };
  return {
    update: (image, timestamp) => call(['update', image, timestamp], [image.data.buffer as ArrayBuffer]),
    recenter: () => call(['recenter']).catch(unlessDead),
    reset: () => call(['reset']).catch(unlessDead),
    dispose,
  };
}
