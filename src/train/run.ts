import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { Piscina } from 'piscina';
import { checkOptions, type Rules } from '../input/options.js';
import { encodeModel } from '../model/file.js';
import type { ModelKind, NumberArray } from '../model/model.js';
import { valueOf, type Reply } from '../worker-reply.js';
import { Checkpoint } from './checkpoint.js';
import type { TrainingOptions } from './types.js';

export interface Trainer<Settings> {
  kind: ModelKind;
  defaults: Settings;
  rules: Rules<Settings>;
  /** A module whose named exports are the tasks. */
  worker: URL;
}

type Task = (input: never) => unknown;

/**
 * What every trainer needs: settings, workers, checkpoints, progress and the model file.
 * `Tasks` is the worker module's type. A task depends on its input alone, and large inputs are shared arrays.
 */
export class TrainingRun<Settings extends object, Tasks extends Record<keyof Tasks, Task>> {
  readonly seed: number;
  readonly workers: number;
  readonly settings: Settings;
  readonly checkpoint: Checkpoint;
  #pool?: Piscina;

  constructor(
    private readonly trainer: Trainer<Settings>,
    private readonly options: TrainingOptions<Settings>,
  ) {
    const { seed = 1, workers = availableParallelism(), settings = {} } = options;
    checkOptions(settings as Settings, trainer.rules, 'settings');
    const given = Object.entries(settings).filter(([, value]) => value !== undefined);
    this.seed = seed;
    this.workers = workers;
    this.settings = { ...trainer.defaults, ...Object.fromEntries(given) };
    this.checkpoint = new Checkpoint(options.checkpoint);
    this.checkpoint.dependOn([trainer.kind, seed, this.settings]);
  }

  async task<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const threads = { minThreads: this.workers, maxThreads: this.workers };
    this.#pool ??= new Piscina({ filename: new URL('./worker.js', import.meta.url).href, ...threads });
    const reply: Reply<never> = await this.#pool.run({ module: this.trainer.worker.href, name, input });
    return valueOf(reply);
  }

  /** Maps `items` in order, one for each worker at a time, and reports progress as `step`. */
  async map<Item, Result>(
    step: string,
    items: readonly Item[],
    work: (item: Item, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    let done = 0;
    this.options.onProgress?.({ step, done, total: items.length });
    const counted = async (item: Item, index: number): Promise<Result> => {
      const result = await work(item, index);
      this.options.onProgress?.({ step, done: ++done, total: items.length });
      return result;
    };
    // One more than the workers, so that none waits for the main thread.
    return pMap(items, counted, { concurrency: this.workers + 1 });
  }

  report(line: string): void {
    this.options.onReport?.(line);
  }

  /** `learned` adds to the settings in the metadata. */
  encode(arrays: Record<string, NumberArray>, learned: Record<string, unknown> = {}): Uint8Array {
    const { data = 'not stated', terms = 'not stated' } = this.options;
    const settings = { ...this.settings, seed: this.seed, ...learned };
    return encodeModel({ kind: this.trainer.kind, metadata: { settings, data, terms }, arrays });
  }

  /** Call it in a `finally`. */
  async close(): Promise<void> {
    await this.#pool?.destroy();
  }
}

/** Zeroed bytes that workers read and write without a copy. */
export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, chunk) =>
    items.slice(chunk * size, (chunk + 1) * size),
  );
}
