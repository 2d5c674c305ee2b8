import type { Frame } from '../input/image.js';
import { gateSpan, type DetectorArrays } from '../model/detector.js';
import { TREE_GROUP, type ForestArrays } from '../model/forest.js';
import { drawScene, fillSamples, type SampleRange, type SamplingKernels } from './cascade-sampling.js';
import { LoadedDetector, SCAN_FEATURES, type DetectorKernels, type Search } from './detector.js';
import type { Engine, Pointer } from './engine.js';
import { writeForest } from './forest.js';
import { readPlace, toImage, toPlane, writeHead, type Place } from './head-region.js';
import { loadPlane, type Region } from './plane.js';
import { WINDOW_FEATURES } from './stages.js';

export interface MiningKernels extends SamplingKernels, DetectorKernels {
  sceneOctaves(scene: Pointer): Pointer;
  startAsHit(scene: Pointer, headPixels: number, looseness: number, random: Pointer): void;
  describeScanWindow(window: Pointer, octaves: Pointer, place: Pointer, headPixels: number, features: Pointer): void;
  describeGateWindow(window: Pointer, octaves: Pointer, place: Pointer, span: number, features: Pointer): number;
  traceForest(forest: Pointer, features: Pointer, sums: Pointer): void;
  varyPhoto(plane: Pointer, patched: boolean, random: Pointer): void;
}

type MiningEngine = Engine<MiningKernels>;

/** A detector in the making, and which of its parts the samples are for: the scan, or else the next gate. */
export interface Lesson {
  detector: DetectorArrays;
  part: 'scan' | 'gate';
}

export const widthOf = ({ part }: Pick<Lesson, 'part'>): number => (part === 'scan' ? SCAN_FEATURES : WINDOW_FEATURES);

/** What the earlier gates made of a head: their sum, and the turn that they left it with. */
export interface Standing {
  sum: number;
  turn: number;
}

/** Writes a head's features for a lesson. For one that an earlier gate drops, it writes nothing and the sum is -∞. */
function describe(
  engine: MiningEngine,
  { part, detector }: Lesson,
  loaded: LoadedDetector,
  octaves: Pointer,
  head: Pointer,
  features: Pointer,
): Standing {
  const { kernels } = engine;
  if (part === 'scan') {
    kernels.describeScanWindow(loaded.window, octaves, head, loaded.headPixels, features);
    return { sum: 0, turn: 0 };
  }
  const [sum, span] = [loaded.judge(octaves, head), gateSpan(detector.stages, detector.gates.length)];
  return { sum, turn: sum > -Infinity ? kernels.describeGateWindow(loaded.window, octaves, head, span, features) : 0 };
}

export interface FaceSampling extends Omit<SampleRange, 'stages'>, Lesson {
  /** Receive each sample's standing. */
  sums: Float32Array;
  turns: Float32Array;
}

/** Varied faces, placed as the scan would hit them. */
export function sampleFaces(engine: MiningEngine, job: FaceSampling): void {
  const { kernels } = engine;
  engine.scratch(() => {
    const loaded = new LoadedDetector(engine, job.detector);
    fillSamples(engine, { ...job, stages: [] }, widthOf(job), ({ random, features }, sample) => {
      const scene = drawScene(engine, job.source, random);
      // The best of the scan's windows on a face is not always the nearest.
      kernels.startAsHit(scene, loaded.headPixels, job.part === 'scan' ? 1 : 1.7, random);
      const octaves = kernels.sceneOctaves(scene);
      const { sum, turn } = describe(engine, job, loaded, octaves, kernels.sceneHead(scene), features);
      [job.sums[sample], job.turns[sample]] = [sum, turn];
    });
  });
}

export interface MinedPhoto {
  frame: Frame;
  search: Search;
  /** Whether a place is on a face, is clear of all faces, or (undefined) is neither. */
  isFace(place: Place): boolean | undefined;
  stream: number;
}

export interface Mining extends Lesson {
  seed: number;
  /** Take windows at random in place of hits: there is no scan yet. */
  blind: boolean;
  /** The searches of each photo, and the most false windows from each. */
  views: number;
  limit: number;
}

export interface Mined extends Standing {
  features: Uint8Array;
  isFace: boolean;
}

/** A tilt is the tangent of half its angle, which needs no trigonometry. Faces tilted by more are not learned. */
const MILD_TILT = 0.2;

/** A tilted photo holds new false windows. `untilted` takes a place in it back to the image's pixels. */
function tiltPlane(
  engine: MiningEngine,
  upright: Pointer,
  region: Region,
  tilt: number,
): { plane: Pointer; untilted(place: Place): Place } {
  const [cosine, sine] = [1 - tilt * tilt, 2 * tilt].map((part) => part / (1 + tilt * tilt));
  const plane = engine.kernels.createPlane(region.width, region.height);
  engine.kernels.warp(upright, 0, 0, cosine, sine, -sine, cosine, plane);
  return {
    plane,
    untilted: ({ x, y, size }) => toImage({ x: x * cosine - y * sine, y: x * sine + y * cosine, size }, region),
  };
}

/** The windows of a photo that the detector so far lets through. */
export function minePhoto(engine: MiningEngine, job: Mining, { frame, search, isFace, stream }: MinedPhoto): Mined[] {
  const { kernels } = engine;
  return engine.scratch(() => {
    const loaded = new LoadedDetector(engine, job.detector);
    const random = kernels.createRandom(job.seed, stream);
    const below = (limit: number): number => kernels.randomBelow(random, limit);
    const { region } = search;
    const tilt = below(3) === 0 ? 0 : ((below(201) - 100) / 100) * (below(2) === 0 ? 1 : MILD_TILT);
    const { plane, untilted } = tiltPlane(engine, loadPlane(engine, frame, region), region, tilt);
    if (below(2) === 0) kernels.varyPhoto(plane, below(2) === 0, random);
    const octaves = kernels.createOctaves(plane);
    const anywhere = (): Place => ({
      x: below(frame.width),
      y: below(frame.height),
      size: (search.size * 64) / (8 + below(56)),
    });
    const places: Place[] = job.blind ? Array.from({ length: job.limit }, anywhere) : loaded.scan(octaves, search);
    const features = engine.allocate(widthOf(job));
    const mined: Mined[] = [];
    for (let left = places.length, falseOnes = 0; left > 0 && falseOnes < job.limit; left--) {
      const pick = below(left);
      const place = places[pick];
      places[pick] = places[left - 1];
      engine.scratch(() => {
        const head = writeHead(engine, toPlane(place, search.region));
        const standing = describe(engine, job, loaded, octaves, head, features);
        const verdict = standing.sum > -Infinity ? isFace(untilted(readPlace(engine, head))) : undefined;
        if (verdict === undefined || (verdict && Math.abs(tilt) > MILD_TILT)) return;
        mined.push({ features: engine.read('u8', features, widthOf(job)), isFace: verdict, ...standing });
        if (!verdict) falseOnes++;
      });
    }
    return mined;
  });
}

/** The running sum after each group of trees, in leaf units, for each of a table's `rows`. */
export function traceRows(
  engine: MiningEngine,
  job: { forest: ForestArrays; features: Uint8Array; width: number; rows: Uint32Array },
): Int32Array[] {
  const groups = job.forest.shape[0] / TREE_GROUP;
  return engine.scratch(() => {
    const forest = writeForest(engine, job.forest);
    const [features, sums] = [engine.allocate(job.width), engine.allocate(groups * 4)];
    return Array.from(job.rows, (row) =>
      engine.scratch(() => {
        engine.bytes.set(job.features.subarray(row * job.width, (row + 1) * job.width), features);
        engine.kernels.traceForest(forest, features, sums);
        return engine.read('i32', sums, groups);
      }),
    );
  });
}
