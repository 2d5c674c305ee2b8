import type { Box } from '../input/box.js';
import type { Engine, Pointer } from './engine.js';
import type { ColourKernels } from './colour.js';
import { CLASSES, POSES, type Forests, type PoseRule, type SegmentationModelKernels } from './segmentation-model.js';

export interface SegmentationKernels extends ColourKernels, SegmentationModelKernels {
  createCrop(colour: Pointer): Pointer;
  classifyPixels(forests: Pointer, crop: Pointer, step: number): Pointer;
  classifySuperpixels(forests: Pointer, crop: Pointer): Pointer;
  countVotes(sites: Pointer, classes: number): Pointer;
  mostVotedPose(votes: Pointer): number;
  mixForests(sites: Pointer): Pointer;
  probabilityMaps(sites: Pointer, mixed: Pointer, superpixelStep: number): Pointer;
  resampleField(field: Pointer, width: number, height: number): Pointer;
  createScene(crop: Pointer): Pointer;
  createCrf(scene: Pointer, maps: Pointer): Pointer;
  refineUnary(crf: Pointer, trees: Pointer): void;
  solveMeanField(crf: Pointer): Pointer;
  faceEvidence(maps: Pointer): number;
  applyPoseRule(sites: Pointer, scene: Pointer, maps: Pointer, weights: Pointer, terms: Pointer): Pointer;
  renderField(
    field: Pointer,
    left: number,
    top: number,
    pixelWidth: number,
    pixelHeight: number,
    width: number,
    firstRow: number,
    rows: number,
    target: Pointer,
    planeBytes: number,
  ): void;
}

/** Crop pixels from one node of the CRF to the next. */
export const NODE_PITCH = 4;
const STRIP_PIXELS = 2 ** 15;

/** The stages of the method on one crop. It lives within one `engine.scratch`, and computes each stage at most once. */
export class ClassifiedCrop {
  readonly #kernels: SegmentationKernels;
  readonly #crop: Pointer;
  readonly sites: Pointer;
  readonly #mixed: Pointer;
  /** The probability maps on the CRF's grid. */
  readonly maps: Pointer;
  #scene?: Pointer;

  /** Classifies one pixel of each `step` × `step`, or without a step each superpixel. */
  constructor(
    private readonly engine: Engine<SegmentationKernels>,
    private readonly forests: Forests,
    colour: Pointer,
    size: { width: number; height: number },
    step?: number,
  ) {
    const kernels = (this.#kernels = engine.kernels);
    this.#crop = kernels.createCrop(colour);
    this.sites = step
      ? kernels.classifyPixels(forests.poses, this.#crop, step)
      : kernels.classifySuperpixels(forests.poses, this.#crop);
    this.#mixed = kernels.mixForests(this.sites);
    const maps = kernels.probabilityMaps(this.sites, this.#mixed, NODE_PITCH);
    this.maps = kernels.resampleField(maps, size.width / NODE_PITCH, size.height / NODE_PITCH);
  }

  get scene(): Pointer {
    return (this.#scene ??= this.#kernels.createScene(this.#crop));
  }

  /** Algorithm 1. `classes` is a bit set, and `winner` an index into `votes`. */
  vote(classes: number): { votes: number[]; winner: number } {
    const votes = this.#kernels.countVotes(this.sites, classes);
    return { votes: Array.from(this.engine.view('i32', votes, POSES)), winner: this.#kernels.mostVotedPose(votes) };
  }

  /** The learned rule's probability of each pose, and the median yaw of that distribution. */
  applyRule({ weights, terms }: PoseRule): { shares: number[]; median: number } {
    const result = this.engine.view(
      'f64',
      this.#kernels.applyPoseRule(this.sites, this.scene, this.maps, weights, terms),
      POSES + 1,
    );
    return { shares: Array.from(result.subarray(0, POSES)), median: result[POSES] };
  }

  /** From 0 to 1: how surely eyes, a nose and a mouth were seen. */
  evidence(): number {
    return this.#kernels.faceEvidence(this.maps);
  }

  /** The CRF, with its unary term complete. */
  crf(): Pointer {
    const crf = this.#kernels.createCrf(this.scene, this.maps);
    for (const trees of this.forests.crf) this.#kernels.refineUnary(crf, trees);
    return crf;
  }

  /** The probabilities over `part` of the photo, where the crop covers `head`: six maps, then the likeliest class. */
  render(smoothing: boolean, head: Box, part: Box): Uint8Array[] {
    const kernels = this.#kernels;
    const field = smoothing ? kernels.solveMeanField(this.crf()) : kernels.probabilityMaps(this.sites, this.#mixed, 1);
    const { width, height } = part;
    const planes = Array.from({ length: CLASSES + 1 }, () => new Uint8Array(width * height));
    const stripRows = Math.ceil(STRIP_PIXELS / width);
    const planeBytes = stripRows * width + 16;
    const strip = this.engine.allocate(planeBytes * planes.length);
    const [left, top] = [(part.x - head.x) / head.width, (part.y - head.y) / head.height];
    for (let row = 0; row < height; row += stripRows) {
      const rows = Math.min(stripRows, height - row);
      kernels.renderField(field, left, top, 1 / head.width, 1 / head.height, width, row, rows, strip, planeBytes);
      planes.forEach((plane, index) =>
        plane.set(this.engine.view('u8', strip + index * planeBytes, rows * width), row * width),
      );
    }
    return planes;
  }
}
