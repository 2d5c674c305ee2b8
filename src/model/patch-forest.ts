// The arrays of a patch-forest model; docs/patch-forest.md describes them. The sizes repeat those of the kernels.
import { integerFrom } from '../input/options.js';
import { CHANNELS } from '../wasm/channels.js';
import type { Model } from './model.js';

export const CROP_WIDTH = 105;
export const CROP_HEIGHT = 125;
export const CLASSES = 13;
export const TREES_RULE = integerFrom(1, 1000);
export const DEPTH_RULE = integerFrom(1, 32);

const PATCH_SIDE = 61;
const MAX_RECTANGLE_SIDE = 45;
const TEST_BYTES = 9;
const [VOTING, SPLIT] = [1, 2];

export type PatchTrees = {
  /** For each node, in preorder: 0 for a filtered leaf, 1 for a leaf that votes, 2 for a split. */
  kinds: Uint8Array;
  /** For each split: a channel, then x, y, width and height of two rectangles. */
  tests: Uint8Array;
  thresholds: Int16Array;
  /** For each leaf that votes: its share of each class, in 255ths. */
  votes: Uint8Array;
};

export interface StoredForest extends PatchTrees {
  trees: number;
  /** For each class: how many training faces it had before balancing. */
  classSizes: Uint32Array;
}

/** Checks that `kinds` is exactly `trees` whole trees, none deeper than `depth`. */
function countNodes(model: Model, kinds: Uint8Array, trees: number, depth: number): { splits: number; voting: number } {
  // The depths of the right children still to come.
  const pending: number[] = [];
  let [level, splits, voting, finished] = [0, 0, 0, 0];
  for (let node = 0; node < kinds.length; node++) {
    const kind = kinds[node];
    if (kind === SPLIT) {
      splits++;
      pending.push(++level);
      model.check(level <= depth, 'a tree is deeper than its setting depth');
    } else {
      model.check(kind < SPLIT, 'a node is neither a split nor a leaf');
      if (kind === VOTING) voting++;
      level = pending.pop() ?? 0;
      if (level === 0) finished++;
    }
  }
  model.check(level === 0 && finished === trees, `its nodes do not make ${trees} whole trees`);
  return { splits, voting };
}

function fitsPatch(start: number, side: number): boolean {
  return side >= 1 && side <= MAX_RECTANGLE_SIDE && start + side <= PATCH_SIDE;
}

function isRectangle(tests: Uint8Array, at: number): boolean {
  return fitsPatch(tests[at], tests[at + 2]) && fitsPatch(tests[at + 1], tests[at + 3]);
}

export function checkPatchForest(model: Model): StoredForest {
  const trees = model.setting('trees', TREES_RULE);
  const kinds = model.array('kinds', 'u8');
  const { splits, voting } = countNodes(model, kinds, trees, model.setting('depth', DEPTH_RULE));
  const tests = model.array('tests', 'u8', splits * TEST_BYTES);
  const thresholds = model.array('thresholds', 'i16', splits);
  for (let split = 0, at = 0; split < splits; split++, at += TEST_BYTES) {
    model.check(tests[at] < CHANNELS, 'a test reads a channel that does not exist');
    model.check(isRectangle(tests, at + 1) && isRectangle(tests, at + 5), 'a rectangle does not fit its patch');
    model.check(Math.abs(thresholds[split]) <= 255, 'a threshold is beyond any difference of means');
  }
  const votes = model.array('votes', 'u8', voting * CLASSES);
  return { trees, kinds, tests, thresholds, votes, classSizes: model.array('classSizes', 'u32', CLASSES) };
}
