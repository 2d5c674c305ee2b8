import { boxOfHead } from '../cascade/head-box.js';
import type { Detection } from '../estimator/estimator.js';
import { overlapsImage } from '../input/box.js';
import type { Frame } from '../input/image.js';
import { readDetector } from '../model/detector.js';
import type { Model } from '../model/model.js';
import type { Judge } from '../wasm/cascade.js';
import { LoadedDetector, type Candidate, type DetectorKernels, type Search } from '../wasm/detector.js';
import type { Engine } from '../wasm/engine.js';
import type { Place } from '../wasm/head-region.js';
import { verifyHits } from './candidates.js';
import { fullSearch } from './search.js';

export interface DetectorOptions {
  minFaceSize?: number;
  maxFaces?: number;
  minConfidence?: number;
}

/** Scans generously, then keeps what looks like a face once it is aligned. */
export class Detector {
  readonly #loaded: LoadedDetector;
  readonly #minFaceSize?: number;
  readonly minConfidence: number;
  readonly maxFaces: number;

  constructor(engine: Engine<DetectorKernels>, model: Model, options: DetectorOptions) {
    this.#loaded = new LoadedDetector(engine, readDetector(model), model);
    this.#minFaceSize = options.minFaceSize;
    this.minConfidence = options.minConfidence ?? 0.5;
    this.maxFaces = options.maxFaces ?? Infinity;
  }

  get headPixels(): number {
    return this.#loaded.headPixels;
  }

  get confirm(): Judge {
    return this.#loaded.confirm;
  }

  fullSearch(frame: Frame): Search {
    return fullSearch(frame, this.headPixels, this.#minFaceSize);
  }

  /** The heads that a search finds besides the `known` ones, surest first. It gives up after `budget` false hits. */
  find(frame: Frame, search: Search, known?: readonly Place[], budget?: number): Candidate[] {
    const isFace = (candidate: Candidate): boolean => {
      const box = boxOfHead(candidate);
      return (
        candidate.confidence >= this.minConfidence && box.width >= 1 && box.height >= 1 && overlapsImage(box, frame)
      );
    };
    return this.#loaded.search(frame, search, (hits, verify) => verifyHits(hits, verify, known, budget)).filter(isFace);
  }

  detect(frame: Frame): Detection[] {
    const found = this.find(frame, this.fullSearch(frame)).slice(0, this.maxFaces);
    return found.map((candidate) => ({ box: boxOfHead(candidate), confidence: candidate.confidence }));
  }
}
