import { Random } from '../../random';
import { Head } from '../head';
import { OVERLAP, runStages } from '../stage';
import { idealStep, Step } from '../step';
import { lookAt, mirrorWindow, Window, WINDOW_FEATURES } from '../window';
import { Scene, shake } from './scene';

export function createRandom(seed: u32, stream: u32): Random {
  return Random.create(seed, stream);
}

export function randomBelow(random: Random, limit: i32): i32 {
  return random.below(limit);
}

export function alignScene(scene: Scene, stages: usize, count: i32, window: Window): void {
  runStages(stages, count, window, scene.plane, scene.head);
}

/** How far the scene's state is from the truth, in degrees. */
export function sceneError(scene: Scene): f64 {
  return scene.head.degreesTo(scene.truth);
}

/** Whether the state has come to rest on the scene's face, whatever pose it gives. */
export function sceneIsOnFace(scene: Scene): bool {
  const truth = scene.truth;
  const offset = Math.hypot(scene.head.centreX - truth.centreX, scene.head.centreY - truth.centreY) / truth.size;
  return offset < 0.3 && abs(Math.log(scene.head.size / truth.size)) < 0.4;
}

/** Moves the start to a neck, an ear or the background, which judges must tell from a face. */
export function missFace(scene: Scene, random: Random): void {
  const head = scene.head;
  const angle = random.uniform(0, 2 * Math.PI);
  const distance = head.size * random.uniform(0.5, 0.9);
  head.centreX += distance * Math.cos(angle);
  head.centreY += distance * Math.sin(angle);
  head.size *= random.uniform(0.35, 0.8);
}

export function sceneHead(scene: Scene): Head {
  return scene.head;
}

export function sceneTruth(scene: Scene): Head {
  return scene.truth;
}

export function copyFeatures(window: Window, target: usize): void {
  memory.copy(target, window.features, WINDOW_FEATURES);
}

/**
 * Writes what the next stage would see of a scene, and the step that it should take. Returns the turn that chooses its
 * forest. The state is shaken first, since earlier stages fit their own training faces better than new ones.
 */
export function sampleStage(
  scene: Scene,
  window: Window,
  span: f64,
  noise: f64,
  random: Random,
  features: usize,
  target: Step,
): f64 {
  shake(scene.head, noise * random.uniform(0.3, 1.7), random);
  lookAt(window, scene.plane, scene.head, span);
  if (window.turn < OVERLAP && random.chance(0.5)) mirrorWindow(window);
  copyFeatures(window, features);
  idealStep(scene.head, window, scene.truth, target);
  return window.turn;
}
