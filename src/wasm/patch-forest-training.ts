import type { Box } from '../input/box.js';
import type { Frame } from '../input/image.js';
import { CLASSES, CROP_HEIGHT, CROP_WIDTH, type PatchTrees } from '../model/patch-forest.js';
import type { Engine, Pointer } from './engine.js';
import { loadPlane, reductionFor, type PlaneKernels, type Region } from './plane.js';

export interface PatchTrainingKernels extends PlaneKernels {
  createPatchSamples(seed: number, tree: number, faces: number, patchesPerFace: number): Pointer;
  countPatchViews(yaws: Pointer, faces: number, mirror: boolean): Pointer;
  drawPatchFaces(samples: Pointer, yaws: Pointer, faces: number, mirror: boolean): Pointer;
  addPatchFace(
    samples: Pointer,
    source: Pointer,
    offsetX: number,
    offsetY: number,
    width: number,
    height: number,
    yaw: number,
    mirrored: boolean,
    boxJitter: number,
    rollJitter: number,
  ): void;
  growPatchTree(
    samples: Pointer,
    depth: number,
    tests: number,
    thresholds: number,
    minLeaf: number,
    maxVariance: number,
  ): Pointer;
}

export interface PatchForestSettings {
  /** Default 20. */
  trees: number;
  /** Default 15. */
  depth: number;
  /** Drawn equally from the yaw classes, for each tree anew. Default 9,100. */
  facesPerTree: number;
  /** Default 20. */
  patchesPerFace: number;
  /** Candidate tests for each node, rounded up to a multiple of 16. Default 2,000. */
  tests: number;
  /** For each candidate test. Default 25. */
  thresholds: number;
  /** The fewest patches in a leaf. Default 20. */
  minLeaf: number;
  /** A leaf whose yaws vary more, in degrees squared, casts no vote. Default 400. */
  maxVariance: number;
  /** Also learns from mirrored faces. Default true. */
  mirror: boolean;
  /** How far each edge of a box moves at random, as a share of the box. Default 0.12. */
  boxJitter: number;
  /** How far a crop turns at random, in degrees. Default 15. */
  rollJitter: number;
}

/** A face's box and enough around it to jitter, in grey, with rows as a plane pads them. */
export interface Surround {
  pixels: Uint8Array;
  width: number;
  height: number;
  /** The box's centre, from the surround's centre, and its size. */
  box: [offsetX: number, offsetY: number, width: number, height: number];
}

export interface LabelledBox {
  box: Box;
  yaw: number;
}

export interface TreeJob {
  faces: Surround[];
  yaws: Float32Array;
  settings: PatchForestSettings;
  seed: number;
  tree: number;
}

/** At the resolution from which inference crops, so that a training crop is resampled just as often. */
function surroundRegion({ box, yaw }: LabelledBox, { boxJitter, rollJitter }: PatchForestSettings): Region {
  const [stepX, stepY] = [box.width / CROP_WIDTH, box.height / CROP_HEIGHT];
  const reduction = reductionFor(Math.max(Math.min(stepX, stepY), Math.max(stepX, stepY) / 2));
  // Turning by a degree moves a corner by under a hundredth of the other side.
  const marginX = box.width * boxJitter + (box.height * rollJitter) / 100 + reduction;
  // The kernel moves the edge on the ear's side further, by 3 × sin(yaw) at most.
  const earMargin = box.width * boxJitter * Math.min(Math.abs(yaw) / 19, 3);
  const marginY = box.height * boxJitter + (box.width * rollJitter) / 100 + reduction;
  return {
    left: Math.floor(box.x - marginX - (yaw < 0 ? earMargin : 0)),
    top: Math.floor(box.y - marginY),
    width: Math.ceil((box.width + 2 * marginX + earMargin + 1) / reduction),
    height: Math.ceil((box.height + 2 * marginY + 1) / reduction),
    reduction,
  };
}

export function cutSurround(
  engine: Engine<PlaneKernels>,
  frame: Frame,
  face: LabelledBox,
  settings: PatchForestSettings,
): Surround {
  const { box } = face;
  const region = surroundRegion(face, settings);
  const { left, top, width, height, reduction } = region;
  const pixels = engine.scratch(() => {
    const plane = loadPlane(engine, frame, region);
    const start = engine.kernels.planeRow(plane, 0);
    return engine.read('u8', start, engine.kernels.planeRow(plane, height) - start);
  });
  const offsetX = (box.x + box.width / 2 - left) / reduction - width / 2;
  const offsetY = (box.y + box.height / 2 - top) / reduction - height / 2;
  return { pixels, width, height, box: [offsetX, offsetY, box.width / reduction, box.height / reduction] };
}

export function countClassSizes(
  engine: Engine<PatchTrainingKernels>,
  yaws: Float32Array,
  mirror: boolean,
): Uint32Array {
  return engine.scratch(() =>
    engine.read('u32', engine.kernels.countPatchViews(engine.write(yaws), yaws.length, mirror), CLASSES),
  );
}

function readTree(engine: Engine, cursors: Pointer): PatchTrees {
  const bounds = engine.read('u32', cursors, 8);
  const [kinds, tests, thresholds, votes] = [0, 1, 2, 3].map((at) => engine.bytes.slice(bounds[at], bounds[at + 4]));
  return { kinds, tests, thresholds: new Int16Array(thresholds.buffer), votes };
}

export function growTree(
  engine: Engine<PatchTrainingKernels>,
  { faces, yaws, settings, seed, tree }: TreeJob,
): PatchTrees {
  const { facesPerTree, patchesPerFace, mirror, boxJitter, rollJitter } = settings;
  const { depth, tests, thresholds, minLeaf, maxVariance } = settings;
  return engine.scratch(() => {
    const { kernels } = engine;
    const samples = kernels.createPatchSamples(seed, tree, facesPerTree, patchesPerFace);
    const views = kernels.drawPatchFaces(samples, engine.write(yaws), faces.length, mirror);
    for (const view of engine.read('i32', views, facesPerTree)) {
      engine.scratch(() => {
        const { pixels, width, height, box } = faces[view >> 1];
        const source = kernels.createPlane(width, height);
        engine.view('u8', kernels.planeRow(source, 0), pixels.length).set(pixels);
        kernels.addPatchFace(samples, source, ...box, yaws[view >> 1], view % 2 === 1, boxJitter, rollJitter);
      });
    }
    return readTree(engine, kernels.growPatchTree(samples, depth, tests, thresholds, minLeaf, maxVariance));
  });
}
