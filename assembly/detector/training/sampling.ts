import { allocateStruct } from '../../arena';
import { Head } from '../../cascade/head';
import { copyFeatures } from '../../cascade/training/sampling';
import { Scene } from '../../cascade/training/scene';
import { lookAt, Window, WINDOW_CELLS } from '../../cascade/window';
import { CELL, CHANNELS } from '../../features/cells';
import { Forest, GROUP, predictOne } from '../../forest/forest';
import { createOctaves, Octaves } from '../../image/octaves';
import { Random } from '../../random';
import { SCALE_STEP } from '../pyramid';
import { SCAN_CELLS, SCAN_FEATURES } from '../scan';
import { enterOctave, VERIFIED_HEAD } from '../verify';

export function sceneOctaves(scene: Scene): Octaves {
  return createOctaves(scene.plane);
}

/** Puts a scene's start where a scan would hit: on its grid of places and scales, `looseness` times as far off. */
export function startAsHit(scene: Scene, headPixels: f64, looseness: f64, random: Random): void {
  const truth = scene.truth;
  const head = scene.head;
  const reach = (truth.size * looseness * CELL) / 2 / headPixels;
  head.centreX = truth.centreX + random.uniform(-reach, reach);
  head.centreY = truth.centreY + random.uniform(-reach, reach);
  head.size = truth.size * Math.pow(SCALE_STEP, looseness * random.uniform(-0.5, 0.5));
}

/** Writes the features that the scan would see in a window on `place`. */
export function describeScanWindow(
  window: Window,
  octaves: Octaves,
  place: Head,
  headPixels: f64,
  features: usize,
): void {
  const head = place.clone();
  const plane = octaves.at(enterOctave(octaves, head, 2 * headPixels));
  lookAt(window, plane, head, (WINDOW_CELLS * CELL) / headPixels);
  const border = (WINDOW_CELLS - SCAN_CELLS) / 2;
  const corner = window.features + border * WINDOW_CELLS * CHANNELS + border;
  for (let line = 0; line < SCAN_CELLS * CHANNELS; line++) {
    v128.store(features + line * SCAN_CELLS, v128.load(corner + line * WINDOW_CELLS));
  }
  v128.store(features + SCAN_FEATURES, i8x16.splat(0));
}

/** Writes the running sum after each group of trees, in leaf units, as i32. */
export function traceForest(forest: Forest, features: usize, sums: usize): void {
  const group = allocateStruct<Forest>();
  memory.copy(changetype<usize>(group), changetype<usize>(forest), offsetof<Forest>());
  group.trees = GROUP;
  const tests = GROUP * forest.depth;
  for (let done = 0, sum = 0; done < forest.trees; done += GROUP, sums += 4) {
    sum += <i32>nearest(predictOne(group, features) / load<f32>(forest.scales));
    store<i32>(sums, sum);
    group.firsts += tests * 2;
    group.seconds += tests * 2;
    group.thresholds += tests;
    group.leaves += GROUP << forest.depth;
  }
}

/** Writes the features that a gate would see, of a head that has passed the gates before it. Returns its turn. */
export function describeGateWindow(window: Window, octaves: Octaves, place: Head, span: f64, features: usize): f64 {
  const head = place.clone();
  lookAt(window, octaves.at(enterOctave(octaves, head, VERIFIED_HEAD)), head, span);
  copyFeatures(window, features);
  return window.turn;
}
