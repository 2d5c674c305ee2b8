// Trees with a six-value leaf, over byte features that lie at fixed offsets from a site's address.
import { allocate, allocateStruct } from '../arena';

export const CLASSES = 6;
/** In a model's list of tests, which is in preorder. */
export const LEAF = 0xffff;
export const MAX_DEPTH = 20;
const MAX_LEAVES = 1 << 15;
/** Sites that walk a tree together, so that their loads overlap. */
export const GROUP = 8;

/**
 * A linked node is two u32: offset << 8 | threshold, and the address of its pair of children.
 * A leaf is its own first child, and holds its number in place of an offset, with a threshold that nothing passes.
 */
const NODE_BYTES = 8;


@unmanaged
class Tree {
  root: usize;
  depth: i32;
  /** Six i8 each. */
  leaves: usize;
}


@unmanaged
export class Forest {
  trees: usize;
  count: i32;


  @inline
  tree(index: i32): Tree {
    return changetype<Tree>(this.trees + index * offsetof<Tree>());
  }
}


@unmanaged
class Linker {
  test: usize;
  testsEnd: usize;
  threshold: usize;
  offsets: usize;
  features: i32;
  free: usize;
  leaves: i32;

  /** Returns the depth below `node`, or more than `MAX_DEPTH` if the tree is malformed. */
  link(node: usize, depth: i32): i32 {
    if (this.test >= this.testsEnd || depth > MAX_DEPTH) return MAX_DEPTH + 1;
    const feature = <i32>load<u16>(this.test);
    this.test += 2;
    if (feature == LEAF) {
      store<u32>(node, (this.leaves++ << 8) | 0xff);
      store<usize>(node, node, 4);
      return depth;
    }
    if (feature >= this.features) return MAX_DEPTH + 1;
    const children = this.free;
    this.free += 2 * NODE_BYTES;
    store<u32>(node, (load<u32>(this.offsets + feature * 4) << 8) | load<u8>(this.threshold++));
    store<usize>(node, children, 4);
    const left = this.link(children, depth + 1);
    return left > MAX_DEPTH ? left : max(left, this.link(children + NODE_BYTES, depth + 1));
  }
}

/**
 * Builds the working form of `trees` trees, or returns null if the arrays do not hold exactly that many sound ones.
 * tests: `nodes` u16. thresholds: a byte for each test that is no leaf. offsets: a u32 for each of `features`.
 * The forest keeps `leaves`, and none of the others.
 */
export function linkForest(
  tests: usize,
  nodes: i32,
  thresholds: usize,
  leaves: usize,
  trees: i32,
  offsets: usize,
  features: i32,
): Forest | null {
  const forest = allocateStruct<Forest>();
  forest.count = trees;
  forest.trees = allocate(trees * offsetof<Tree>());
  const linker = allocateStruct<Linker>();
  linker.test = tests;
  linker.testsEnd = tests + nodes * 2;
  linker.threshold = thresholds;
  linker.offsets = offsets;
  linker.features = features;
  // A malformed tree may promise children that never come.
  linker.free = allocate((nodes + 2 * MAX_DEPTH + 4) * NODE_BYTES);
  for (let index = 0; index < trees; index++) {
    const tree = forest.tree(index);
    tree.root = linker.free;
    tree.leaves = leaves;
    linker.free += NODE_BYTES;
    linker.leaves = 0;
    tree.depth = linker.link(tree.root, 0);
    if (tree.depth > MAX_DEPTH || linker.leaves > MAX_LEAVES) return null;
    leaves += linker.leaves * CLASSES;
  }
  return linker.test == linker.testsEnd ? forest : null;
}


@inline
function descend(node: usize, site: usize): usize {
  const test = load<u32>(node);
  const passes = ((test & 0xff) - load<u8>(site + (test >> 8))) >> 31;
  return load<usize>(node, 4) + passes * NODE_BYTES;
}


@inline
function addLeaf(sum: usize, leaves: usize, node: usize): void {
  v128.store(sum, i16x8.add_sat_s(v128.load(sum), v128.load8x8_s(leaves + (load<u32>(node) >> 8) * CLASSES)));
}

export function wholeGroups(count: i32): i32 {
  return (count + GROUP - 1) & -GROUP;
}

/**
 * Adds the leaves that each site reaches to its sum, a vector of i16 whose last two lanes mean nothing.
 * sites: `count` addresses. Both arrays have room for whole groups, and 32 kB after each site can be read.
 */
export function addForest(forest: Forest, sites: usize, count: i32, sums: usize): void {
  for (let spare = count; spare < wholeGroups(count); spare++) store<usize>(sites + spare * 4, load<usize>(sites));
  for (let index = 0; index < forest.count; index++) {
    const tree = forest.tree(index);
    const leaves = tree.leaves;
    for (let site = sites, sum = sums; site < sites + count * 4; site += GROUP * 4, sum += GROUP * 16) {
      let a = tree.root,
        b = a,
        c = a,
        d = a,
        e = a,
        f = a,
        g = a,
        h = a;
      for (let level = tree.depth; level > 0; level--) {
        a = descend(a, load<usize>(site));
        b = descend(b, load<usize>(site, 4));
        c = descend(c, load<usize>(site, 8));
        d = descend(d, load<usize>(site, 12));
        e = descend(e, load<usize>(site, 16));
        f = descend(f, load<usize>(site, 20));
        g = descend(g, load<usize>(site, 24));
        h = descend(h, load<usize>(site, 28));
      }
      addLeaf(sum, leaves, a);
      addLeaf(sum + 16, leaves, b);
      addLeaf(sum + 32, leaves, c);
      addLeaf(sum + 48, leaves, d);
      addLeaf(sum + 64, leaves, e);
      addLeaf(sum + 80, leaves, f);
      addLeaf(sum + 96, leaves, g);
      addLeaf(sum + 112, leaves, h);
    }
  }
}
