// The stored trees, and the form in which they are walked. docs/patch-forest.md describes the stored arrays.
import { allocate, allocateStruct, allocateZeroed } from '../arena';
import { CLASSES, TABLE_BYTES, TABLE_PITCH, tableOffset } from './geometry';

export const enum NodeKind {
  /** A leaf that the variance filter removed. */
  Silent,
  Voting,
  Split,
}

/** A channel, then x, y, width and height of two rectangles. */
export const TEST_BYTES = 9;
/** A leaf's shares of the classes sum to about this. */
export const FULL_VOTE = 255;
const LEAF_BYTES = 16;

/** Where the next node of each stored array is read or written. Nodes are in preorder. */
@unmanaged
export class TreeCursor {
  kinds: usize;
  tests: usize;
  thresholds: usize;
  votes: usize;
}

/** Half a cache line. A link is the address of a split, or that of a leaf's votes plus 1. */
@unmanaged
export class Split {
  left: u32;
  right: u32;
  /** From the patch's corner in the first channel's table to each rectangle's corner in its own. */
  firstCorner: u32;
  secondCorner: u32;
  /** The threshold times both areas, so that comparing means needs no division. */
  bound: i32;
  firstAcross: u16;
  firstDown: u16;
  firstArea: u16;
  secondAcross: u16;
  secondDown: u16;
  secondArea: u16;
}


@unmanaged
export class Forest {
  /** A link for each tree. */
  roots: usize;
  /** The first leaf is the silent one. */
  leaves: usize;
  leavesEnd: usize;
  splitsEnd: usize;
  /** A u32 for each class: how many training faces it had before balancing. */
  classSizes: usize;
}

function unpackTest(test: usize, threshold: i32, split: Split): void {
  const table = <i32>load<u8>(test) * TABLE_BYTES;
  split.firstCorner = table + tableOffset(load<u8>(test, 1), load<u8>(test, 2));
  split.firstAcross = <u16>load<u8>(test, 3) * 4;
  split.firstDown = <u16>(<i32>load<u8>(test, 4) * TABLE_PITCH);
  split.firstArea = <u16>load<u8>(test, 3) * <u16>load<u8>(test, 4);
  split.secondCorner = table + tableOffset(load<u8>(test, 5), load<u8>(test, 6));
  split.secondAcross = <u16>load<u8>(test, 7) * 4;
  split.secondDown = <u16>(<i32>load<u8>(test, 8) * TABLE_PITCH);
  split.secondArea = <u16>load<u8>(test, 7) * <u16>load<u8>(test, 8);
  // The trainer compares whole numbers, so the boundary lies half a level below the stored threshold.
  const areas = <i32>split.firstArea * <i32>split.secondArea;
  split.bound = threshold * areas - (areas >> 1);
}

function unpackNode(stored: TreeCursor, forest: Forest): u32 {
  const kind = <i32>load<u8>(stored.kinds++);
  if (kind == NodeKind.Silent) return <u32>forest.leaves + 1;
  if (kind == NodeKind.Voting) {
    const leaf = forest.leavesEnd;
    memory.copy(leaf, stored.votes, CLASSES);
    stored.votes += CLASSES;
    forest.leavesEnd += LEAF_BYTES;
    return <u32>leaf + 1;
  }
  const split = changetype<Split>(forest.splitsEnd);
  forest.splitsEnd += offsetof<Split>();
  unpackTest(stored.tests, load<i16>(stored.thresholds), split);
  stored.tests += TEST_BYTES;
  stored.thresholds += 2;
  split.left = unpackNode(stored, forest);
  split.right = unpackNode(stored, forest);
  return changetype<u32>(split);
}

/** Room for a forest, apart from {@link unpackPatchForest} so that the stored arrays can lie above it and be freed. */
export function createPatchForest(trees: i32, splits: i32, votingLeaves: i32, classSizes: usize): Forest {
  const forest = allocateStruct<Forest>();
  forest.classSizes = classSizes;
  forest.roots = allocate(trees * 4);
  forest.leaves = allocateZeroed(<usize>(votingLeaves + 1) * LEAF_BYTES);
  forest.leavesEnd = forest.leaves + LEAF_BYTES;
  forest.splitsEnd = allocate(<usize>splits * offsetof<Split>());
  return forest;
}

/** The arrays have been validated. */
export function unpackPatchForest(
  forest: Forest,
  trees: i32,
  kinds: usize,
  tests: usize,
  thresholds: usize,
  votes: usize,
): void {
  const stored = allocateStruct<TreeCursor>();
  stored.kinds = kinds;
  stored.tests = tests;
  stored.thresholds = thresholds;
  stored.votes = votes;
  for (let tree = 0; tree < trees; tree++) store<u32>(forest.roots + tree * 4, unpackNode(stored, forest));
}
