import type { ForestArrays } from '../../model/forest.js';
import type { BoostingSettings, SampleTable } from '../../wasm/boosting.js';
import type { SceneSource } from '../../wasm/cascade-sampling.js';
import { widthOf, type Lesson } from '../../wasm/detector-sampling.js';
import { SCAN_LAYOUT } from '../../wasm/detector.js';
import { STAGE_LAYOUT } from '../../wasm/stages.js';
import { createSampleTable, sampleRanges, setClass, sharedFloats, streamOf } from '../heads/sample-table.js';
import { chunksOf, type TrainingRun } from '../run.js';
import type { BoxedPhoto } from './photos.js';
import type { DetectorSettings } from './settings.js';
import type * as tasks from './worker.js';

export type DetectorRun = TrainingRun<DetectorSettings, typeof tasks>;

export interface Material {
  source: SceneSource;
  photos: BoxedPhoto[];
}

const PHOTOS_A_TASK = 16;
/** Floors are set on this many faces. */
export const TRACED = 20_000;
/** A prime, so that stepping by it visits every row once, with faces and false windows well mixed. */
const SHUFFLE_STEP = 1_000_003;

/** The faces and false windows that one of the detector's forests learns from. */
export class Examples {
  readonly #table: SampleTable;
  readonly #width: number;
  /** Each row's standing with the earlier gates. */
  readonly sums: Float32Array;
  readonly turns: Float32Array;
  readonly faces: number[] = [];
  readonly others: number[] = [];
  #count = 0;

  constructor(
    private readonly run: DetectorRun,
    private readonly material: Material,
    private readonly part: Lesson['part'],
    capacity: number,
  ) {
    this.#width = widthOf({ part });
    this.#table = createSampleTable(capacity, this.#width);
    this.sums = sharedFloats(capacity);
    this.turns = sharedFloats(capacity);
  }

  /** Fills the first rows. `step` numbers the random streams. */
  async addVariedFaces(name: string, detector: Lesson['detector'], step: number): Promise<void> {
    const { run, part, sums, turns } = this;
    const job = {
      source: this.material.source,
      table: this.#table,
      stream: streamOf(step),
      detector,
      part,
      sums,
      turns,
    };
    await run.map(`${name}: faces`, sampleRanges(run.settings.samples), (range) =>
      run.task('sampleFaces', { ...job, ...range }),
    );
    for (; this.#count < run.settings.samples; this.#count++)
      if (sums[this.#count] > -Infinity) this.#label(this.#count, true);
  }

  /** Adds up to about `wanted` windows that the detector lets through, from every `every`-th photo. */
  async mine(
    name: string,
    detector: Lesson['detector'],
    step: number,
    {
      wanted,
      every = 1,
      views = 1,
      blind = false,
    }: { wanted: number; every?: number; views?: number; blind?: boolean },
  ): Promise<void> {
    const { run, part } = this;
    const all = this.material.photos;
    const photos = all.length < 1000 ? all : all.filter((_, index) => index % every === step % every);
    // Most photos have fewer false windows than their share.
    const limit = Math.ceil(((blind ? 1 : 2) * wanted) / photos.length);
    const job = { detector, part, seed: run.seed, blind, views, limit };
    const chunks = await run.map(`${name}: mining`, chunksOf(photos, PHOTOS_A_TASK), (chunk, index) =>
      run.task('minePhotos', {
        ...job,
        photos: chunk,
        stream: streamOf(step) + 2 ** 23 + index * PHOTOS_A_TASK * views,
      }),
    );
    // The scan learns only from faces that lie exactly in its window.
    const mined = chunks.flat().filter(({ isFace }) => part === 'gate' || !isFace);
    const room = Math.min(this.sums.length - this.#count, wanted, mined.length);
    for (let taken = 0; taken < room; taken++, this.#count++) {
      const { features, isFace, sum, turn } = mined[Math.floor((taken * mined.length) / room)];
      this.#table.features.set(features, this.#count * this.#width);
      [this.sums[this.#count], this.turns[this.#count]] = [sum, turn];
      this.#label(this.#count, isFace);
    }
    run.report(
      `${name}: ${this.faces.length} faces and ${this.others.length} false windows; ${(mined.length / photos.length).toFixed(1)} mined a photo`,
    );
  }

  #label(row: number, isFace: boolean): void {
    (isFace ? this.faces : this.others).push(row);
    // A gate carries on from half the earlier ones' sum, as `verifyHead` does.
    setClass(this.#table, row, isFace ? 1 : -1, this.sums[row] / 2);
  }

  /** Learns from the `chosen` rows, by default all. `stream` tells the forests of one step apart. */
  boost(
    settings: BoostingSettings,
    step: number,
    chosen = [...this.faces, ...this.others],
    stream = 0,
  ): Promise<ForestArrays> {
    const rows = Uint32Array.from(chosen, (_, index) => chosen[(index * SHUFFLE_STEP) % chosen.length]);
    const layout = this.part === 'scan' ? SCAN_LAYOUT : STAGE_LAYOUT;
    const { seed } = this.run;
    return this.run.task('boost', {
      table: this.#table,
      rows,
      layout,
      settings,
      seed,
      stream: streamOf(step) - 1 - stream,
    });
  }

  /** The forest's running sum, after each group of trees, for each of `rows`. */
  trace(forest: ForestArrays, rows: number[]): Promise<Int32Array[]> {
    const traced = Uint32Array.from(rows);
    return this.run.task('traceRows', { forest, features: this.#table.features, width: this.#width, rows: traced });
  }
}

/** The value that `share` of the values lie below. */
export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.min(Math.floor(share * values.length), values.length - 1)] ?? 0;
}
