// The same trees in ml-random-forest, at its best. It takes a table of features and copies a patch's row for each tree,
// so the table holds only the features that this face's patches will ask for, which no real caller could know.
import assert from 'node:assert';
import { feature, findLeaf, type Patch, type TreeNode } from '../../test/oracles/patch-forest.js';
import { contender, requirePeer, type Contender } from '../support/index.js';

function sharesOf({ votes }: TreeNode): number[] {
  return votes ? [...votes] : new Array(13).fill(0);
}

function convert(node: TreeNode, asked: TreeNode[]): object {
  if (!node.left || !node.right) return { distribution: [sharesOf(node)] };
  const [left, right] = [convert(node.left, asked), convert(node.right, asked)];
  return { splitColumn: asked.indexOf(node), splitValue: node.threshold, left, right };
}

export function mlForest(trees: TreeNode[], tables: Uint32Array[], patches: Patch[]): Contender[] {
  const { RandomForestClassifier } = requirePeer('ml-random-forest');
  const { Matrix } = requirePeer('ml-matrix');
  const asked = trees.map((tree) => {
    const splits = new Set<TreeNode>();
    for (const patch of patches) findLeaf(tree, tables, patch, (split) => splits.add(split));
    return [...splits];
  });
  let column = 0;
  const baseModel = {
    isClassifier: true,
    nEstimators: trees.length,
    indexes: asked.map((splits) => splits.map(() => column++)),
    estimators: trees.map((tree, index) => ({ name: 'DTClassifier', options: {}, root: convert(tree, asked[index]) })),
  };
  const forest = RandomForestClassifier.load({ name: 'RFClassifier', baseModel });
  const tests = asked.flat().map(({ test }) => test!);
  const tabulate = () => new Matrix(patches.map((patch) => tests.map((test) => feature(tables, patch, test))));
  const rows = tabulate();
  const winner = (shares: number[]): number => shares.indexOf(Math.max(...shares));
  const expected = patches.map((patch) => trees.map((tree) => winner(sharesOf(findLeaf(tree, tables, patch)))));
  assert.deepEqual(forest.predictionValues(rows).to2DArray(), expected);
  return [
    contender('ml-random-forest, features given', () => forest.predict(rows)),
    contender('ml-random-forest, features computed', () => forest.predict(tabulate())),
  ];
}
