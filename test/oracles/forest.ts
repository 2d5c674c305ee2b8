// A plain version of assembly/forest/forest.ts, and of the scan in assembly/detector/.
import { CHANNELS } from './cells';

/** The leaf that a tree sends the features to, counted over the whole forest. */
function leafOf({ shape: [, depth], firsts, seconds, thresholds }, tree, featureAt) {
  let leaf = 0;
  for (let level = 0; level < depth; level++) {
    const test = (Math.floor(tree / 16) * depth + level) * 16 + (tree % 16);
    leaf = 2 * leaf + Number(featureAt(firsts[test]) - featureAt(seconds[test]) > thresholds[test]);
  }
  return tree * 2 ** depth + leaf;
}

export function predict(forest, features) {
  const [trees, , outputs] = forest.shape;
  const sums = Array(outputs).fill(0);
  const featureAt = (index) => features[index];
  for (let tree = 0; tree < trees; tree++) {
    const leaf = leafOf(forest, tree, featureAt);
    for (let output = 0; output < outputs; output++) sums[output] += forest.leaves[leaf * outputs + output];
  }
  return sums.map((sum, output) => Math.fround(sum * forest.scales[output]));
}

/** The score of the 10×10 window at a cell, or -∞ if it falls to a floor on the way. */
export function scanScore({ forest, floors }, cells, columns, row, column) {
  const featureAt = (index) =>
    index >= 100 * CHANNELS ? 0 : cells[(row * CHANNELS + Math.floor(index / 10)) * columns + column + (index % 10)];
  let sum = 0;
  for (let tree = 0; tree < forest.shape[0]; tree++) {
    sum += forest.leaves[leafOf(forest, tree, featureAt)];
    if (tree % 16 === 15 && sum <= floors[tree >> 4]) return -Infinity;
  }
  return sum;
}
