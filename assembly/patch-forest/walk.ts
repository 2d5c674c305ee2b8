// Valle et al. 2016, section 2.3, steps 4 to 6: every patch goes down every tree, and the leaves' votes are summed.
import { allocate, allocateZeroed, arenaMark, arenaRewind } from '../arena';
import { rectangleSum } from '../features/integral';
import { Forest, Split } from './forest';
import { CROP_HEIGHT, CROP_WIDTH, PATCH_SIDE, tableOffset } from './geometry';

/** A walker is a link, then the address of its patch's corner in the first table. */
const WALKER_BYTES = 8;
/** Walkers that go down together: enough to overlap their cache misses, and few enough to sum their votes in 16 bits. */
const BATCH = 256;

export function patchCount(stride: i32): i32 {
  return ((CROP_WIDTH - PATCH_SIDE) / stride + 1) * ((CROP_HEIGHT - PATCH_SIDE) / stride + 1);
}

/** Equation 1 against the split's threshold. */
@inline
function goesRight(split: Split, patch: usize): i32 {
  const first = rectangleSum(patch + split.firstCorner, split.firstAcross, split.firstDown);
  const second = rectangleSum(patch + split.secondCorner, split.secondAcross, split.secondDown);
  return <i32>(first * <i32>split.secondArea - second * <i32>split.firstArea >= split.bound);
}

/** Nothing here branches on the image or waits for another walker, so the walkers' cache misses overlap. */
function stepDown(walkers: usize, end: usize): void {
  for (let walker = walkers; walker < end; walker += WALKER_BYTES) {
    const split = load<u32>(walker);
    store<u32>(walker, load<u32>(split + (goesRight(changetype<Split>(split), load<u32>(walker, 4)) << 2)));
  }
}

/** Takes all walkers down one level at a time, and lists the links of the leaves that they reach. */
function descend(walkers: usize, end: usize, reached: usize): void {
  while (end > walkers) {
    let kept = walkers;
    for (let at = walkers; at < end; at += WALKER_BYTES) {
      const walker = load<u64>(at);
      const isLeaf = (<u32>walker) & 1;
      store<u64>(kept, walker);
      store<u32>(reached, <u32>walker);
      kept += (isLeaf ^ 1) * WALKER_BYTES;
      reached += isLeaf << 2;
    }
    end = kept;
    stepDown(walkers, end);
  }
}


@inline
function addToTotals(totals: usize, sums: v128): void {
  v128.store(totals, i32x4.add(v128.load(totals), i32x4.extend_low_i16x8_u(sums)));
  v128.store(totals, i32x4.add(v128.load(totals, 16), i32x4.extend_high_i16x8_u(sums)), 16);
}

function addVotes(leaves: usize, count: i32, totals: usize): void {
  let low = i16x8.splat(0);
  let high = low;
  for (const end = leaves + count * 4; leaves < end; leaves += 4) {
    const votes = load<u32>(leaves) - 1;
    low = i16x8.add(low, v128.load8x8_u(votes));
    high = i16x8.add(high, v128.load8x8_u(votes, 8));
  }
  addToTotals(totals, low);
  addToTotals(totals + 32, high);
}

/** The corners of a grid of patches, centred in the crop. */
function listPatches(tables: usize, stride: i32): usize {
  const patches = allocate(patchCount(stride) * 4);
  let patch = patches;
  for (let y = ((CROP_HEIGHT - PATCH_SIDE) % stride) >> 1; y <= CROP_HEIGHT - PATCH_SIDE; y += stride) {
    for (let x = ((CROP_WIDTH - PATCH_SIDE) % stride) >> 1; x <= CROP_WIDTH - PATCH_SIDE; x += stride, patch += 4) {
      store<u32>(patch, <u32>tables + tableOffset(x, y));
    }
  }
  return patches;
}

/** Returns a u32 for each class: the votes of the first `trees` trees. tables: those of a crop's channels. */
export function collectVotes(forest: Forest, tables: usize, trees: i32, stride: i32): usize {
  const totals = allocateZeroed(64);
  const mark = arenaMark();
  const patches = listPatches(tables, stride);
  const patchesEnd = patches + patchCount(stride) * 4;
  const walkers = allocate(BATCH * WALKER_BYTES);
  const reached = allocate(BATCH * 4);
  let root = forest.roots;
  let patch = patches;
  for (let left = trees * patchCount(stride); left > 0; left -= BATCH) {
    const count = min(left, BATCH);
    const end = walkers + count * WALKER_BYTES;
    for (let walker = walkers; walker < end; walker += WALKER_BYTES) {
      store<u32>(walker, load<u32>(root));
      store<u32>(walker, load<u32>(patch), 4);
      patch += 4;
      if (patch == patchesEnd) {
        patch = patches;
        root += 4;
      }
    }
    descend(walkers, end, reached);
    addVotes(reached, count, totals);
  }
  arenaRewind(mark);
  return totals;
}
