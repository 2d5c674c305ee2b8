import type { Frame } from '../input/image.js';
import { gateSpan, type DetectorArrays } from '../model/detector.js';
import type { Model } from '../model/model.js';
import type { Judge } from './cascade.js';
import type { Engine, Pointer } from './engine.js';
import { writeForest } from './forest.js';
import {
  readHead,
  readPlace,
  toImage,
  toPlane,
  writeHead,
  type HeadKernels,
  type HeadState,
  type Place,
} from './head-region.js';
import { loadPlane, type PlaneKernels, type Region } from './plane.js';
import { featureCount, writeStages, type FeatureLayout, type StageKernels } from './stages.js';

export interface DetectorKernels extends PlaneKernels, StageKernels, HeadKernels {
  createScanner(forest: Pointer, floors: Pointer, headPixels: number): Pointer;
  createOctaves(plane: Pointer): Pointer;
  scanPyramid(scanner: Pointer, octaves: Pointer, size: number, levels: number): Pointer;
  verifyHead(
    stages: Pointer,
    stageCount: number,
    gates: Pointer,
    floors: Pointer,
    count: number,
    window: Pointer,
    octaves: Pointer,
    head: Pointer,
  ): number;
  probability(logOdds: number): number;
}

export const SCAN_LAYOUT: FeatureLayout = { side: 10, channels: 10, grids: 1, extras: 0 };
export const SCAN_FEATURES = featureCount(SCAN_LAYOUT);

/** A search for heads of `size` image pixels, and of `levels - 1` scales above that, in a region. */
export interface Search {
  region: Region;
  size: number;
  levels: number;
}

/** A window that passed the scan. */
export interface Hit extends Place {
  score: number;
}

export interface Candidate extends HeadState {
  /** The gates' sum. */
  logOdds: number;
  confidence: number;
}

/** The gates' sum is about twice as sure of itself as it should be. */
const TEMPERATURE = 2;

/** A sum in this range gets a second opinion, started from where the first ended. That counts as `worst` at least. */
const DOUBT = { low: -1.5, high: 4.5, worst: -5 };

/** A detector model, loaded into an engine. */
export class LoadedDetector {
  readonly headPixels: number;
  readonly window: Pointer;
  readonly #scanner: Pointer;
  readonly #stages: Pointer;
  readonly #stageCount: number;
  readonly #gates: Pointer;
  readonly #floors: Pointer;
  readonly #count: number;
  readonly #threshold: number;

  /** Arrays from a `model` file are validated. */
  constructor(
    private readonly engine: Engine<DetectorKernels>,
    { scan, stages, gates, threshold }: DetectorArrays,
    model?: Model,
  ) {
    const forest = writeForest(engine, scan.forest, model && { features: SCAN_FEATURES, model });
    this.headPixels = scan.headPixels;
    this.#stages = writeStages(engine, stages, model);
    this.#stageCount = stages.length;
    this.window = engine.kernels.createWindow();
    this.#scanner = engine.kernels.createScanner(forest, engine.write(scan.floors), scan.headPixels);
    const spanned = gates.map((gate, index) => ({ ...gate, span: gateSpan(stages, index) }));
    this.#gates = writeStages(engine, spanned, model);
    this.#floors = engine.write(Float32Array.from(gates, ({ floor }) => floor));
    this.#count = gates.length;
    this.#threshold = threshold;
  }

  /** Scans, and lets `choose` verify those of the hits that it wants to. Hits come best first. */
  search<Result>(
    frame: Frame,
    search: Search,
    choose: (hits: Hit[], verify: (place: Place) => Candidate | undefined) => Result,
  ): Result {
    const { engine } = this;
    return engine.scratch(() => {
      const octaves = engine.kernels.createOctaves(loadPlane(engine, frame, search.region));
      return choose(this.scan(octaves, search), (place) => this.verify(octaves, search.region, place));
    });
  }

  scan(octaves: Pointer, { region, size, levels }: Search): Hit[] {
    const { engine } = this;
    const [count, data] = engine.view(
      'u32',
      engine.kernels.scanPyramid(this.#scanner, octaves, size / region.reduction, levels),
      2,
    );
    const values = engine.view('f32', data, count * 4);
    const hits: Hit[] = [];
    for (let at = 0; at < values.length; at += 4) {
      const { x, y, size } = toImage({ x: values[at], y: values[at + 1], size: values[at + 2] }, region);
      hits.push({ x, y, size, score: values[at + 3] });
    }
    return hits.sort((a, b) => b.score - a.score);
  }

  /** Moves a head, in the octaves' pixels, through the gates. Returns their sum, or -∞ if one drops it. */
  judge(octaves: Pointer, head: Pointer, steps = this.#stageCount): number {
    return this.engine.kernels.verifyHead(
      this.#stages,
      steps,
      this.#gates,
      this.#floors,
      this.#count,
      this.window,
      octaves,
      head,
    );
  }

  verify(octaves: Pointer, region: Region, place: Place): Candidate | undefined {
    const { engine } = this;
    const head = writeHead(engine, toPlane(place, region));
    let logOdds = this.judge(octaves, head);
    if (logOdds === -Infinity) return undefined;
    if (logOdds > DOUBT.low && logOdds < DOUBT.high) {
      const second = this.judge(octaves, writeHead(engine, readPlace(engine, head)));
      logOdds = (logOdds + Math.max(second, DOUBT.worst)) / 2;
    }
    const { pose, place: found } = readHead(engine, head, region);
    return { pose, place: found, logOdds, confidence: this.#confidenceOf(logOdds) };
  }

  /** Shows a head that is aligned already to the gates alone. */
  readonly confirm: Judge = (plane, head) =>
    this.#confidenceOf(this.judge(this.engine.kernels.createOctaves(plane), head, 0));

  #confidenceOf(logOdds: number): number {
    return this.engine.kernels.probability((logOdds - this.#threshold) / TEMPERATURE);
  }
}
