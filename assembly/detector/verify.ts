import { Head } from '../cascade/head';
import { finishStage, Stage } from '../cascade/stage';
import { lookAt, Window } from '../cascade/window';
import { predictOne } from '../forest/forest';
import { Octaves } from '../image/octaves';
import { Plane } from '../image/plane';

/** The largest head, in pixels, that a window is cut from. */
export const VERIFIED_HEAD: f64 = 80;

/** Gives `head` in the pixels of `to`, which is `from` scaled by `scale`. */
function moveBetween(head: Head, from: Plane, to: Plane, scale: f64): void {
  head.centreX = (head.centreX + <f64>from.width / 2) * scale - <f64>to.width / 2;
  head.centreY = (head.centreY + <f64>from.height / 2) * scale - <f64>to.height / 2;
  head.size *= scale;
}

/** Moves `head` from the first octave to the one where it takes at most `pixels`, and returns that one's number. */
export function enterOctave(octaves: Octaves, head: Head, pixels: f64): i32 {
  const octave = octaves.fitting(head.size, pixels);
  moveBetween(head, octaves.at(0), octaves.at(octave), 1.0 / <f64>((<i32>1) << octave));
  return octave;
}

/**
 * Aligns a candidate and judges it as it goes (Chen et al. 2014). A gate is laid out as a stage, with forests that give
 * log-odds. Each but the last shares its window with a stage, which then steps. A candidate is dropped once the summed
 * log-odds fall below a gate's floor.
 * stages: Stage [stageCount]. gates: Stage [count]. floors: f32 [count]. Returns the sum, or -∞ for a dropped candidate.
 */
export function verifyHead(
  stages: usize,
  stageCount: i32,
  gates: usize,
  floors: usize,
  count: i32,
  window: Window,
  octaves: Octaves,
  head: Head,
): f64 {
  const octave = enterOctave(octaves, head, VERIFIED_HEAD);
  const plane = octaves.at(octave);
  let logOdds: f64 = 0;
  for (let index = 0; index < count; index++) {
    const gate = load<Stage>(gates + index * 4);
    lookAt(window, plane, head, gate.span);
    // Later gates see a better aligned head, so the earlier ones' word counts for less and less.
    logOdds = logOdds / 2 + predictOne(gate.forestFor(window.turn), window.features);
    if (!(logOdds >= load<f32>(floors + index * 4))) return -Infinity;
    if (index < stageCount) finishStage(load<Stage>(stages + index * 4), window, plane, head);
  }
  moveBetween(head, plane, octaves.at(0), (<i32>1) << octave);
  return logOdds;
}
