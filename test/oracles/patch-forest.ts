// Section 2.3 of Valle et al. on a model's stored arrays, with linked nodes and plain division.

export interface TreeNode {
  /** A leaf that the variance filter removed has no votes. */
  votes?: Uint8Array;
  test?: Uint8Array;
  threshold: number;
  left?: TreeNode;
  right?: TreeNode;
}

export type Patch = [x: number, y: number];

const ROW = 106;

export function parseTrees({ kinds, tests, thresholds, votes }): TreeNode[] {
  let [node, split, leaf] = [0, 0, 0];
  function parse(): TreeNode {
    const kind = kinds[node++];
    if (kind < 2) return { votes: kind === 1 ? votes.subarray(13 * leaf, 13 * ++leaf) : undefined, threshold: 0 };
    const [test, threshold] = [tests.subarray(9 * split, 9 * split + 9), thresholds[split++] - 0.5];
    return { test, threshold, left: parse(), right: parse() };
  }
  const trees = [];
  while (node < kinds.length) trees.push(parse());
  return trees;
}

export function patchGrid(stride: number): Patch[] {
  const starts = (room: number) =>
    Array.from({ length: Math.floor(room / stride) + 1 }, (_, step) => Math.floor((room % stride) / 2) + step * stride);
  return starts(125 - 61).flatMap((y) => starts(105 - 61).map((x): Patch => [x, y]));
}

/** Equation 1. tables: the summed-area table of each channel of a 105×125 crop. */
export function feature(tables: Uint32Array[], [x, y]: Patch, test: Uint8Array): number {
  const table = tables[test[0]];
  const sum = (at: number) => {
    const top = (y + test[at + 1]) * ROW + x + test[at];
    const bottom = top + test[at + 3] * ROW;
    return table[top] - table[top + test[at + 2]] - table[bottom] + table[bottom + test[at + 2]];
  };
  // One division, so that a feature that equals its threshold compares as equal.
  const [firstArea, secondArea] = [test[3] * test[4], test[7] * test[8]];
  return (sum(1) * secondArea - sum(5) * firstArea) / (firstArea * secondArea);
}

export function findLeaf(
  node: TreeNode,
  tables: Uint32Array[],
  patch: Patch,
  visit?: (split: TreeNode) => void,
): TreeNode {
  while (node.test) {
    visit?.(node);
    node = feature(tables, patch, node.test) < node.threshold ? node.left! : node.right!;
  }
  return node;
}

export function collectVotes(trees: TreeNode[], tables: Uint32Array[], stride: number): number[] {
  const totals = new Array(13).fill(0);
  const patches = patchGrid(stride);
  for (const tree of trees) {
    for (const patch of patches) {
      const { votes } = findLeaf(tree, tables, patch);
      for (let index = 0; votes && index < 13; index++) totals[index] += votes[index];
    }
  }
  return totals;
}
