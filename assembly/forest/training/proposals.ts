import { allocateStruct } from '../../arena';
import { Random } from '../../random';

/** Features are `grids` blocks of [row][channel][column] cells, then one that is always zero, then `extras` more. */
@unmanaged
export class Layout {
  side: i32;
  channels: i32;
  grids: i32;
  extras: i32;


  @inline
  get zero(): i32 {
    return this.side * this.side * this.channels * this.grids;
  }


  @inline
  index(grid: i32, row: i32, channel: i32, column: i32): i32 {
    const last = this.side - 1;
    return (
      ((grid * this.side + min(max(row, 0), last)) * this.channels + channel) * this.side + min(max(column, 0), last)
    );
  }
}

export function createLayout(side: i32, channels: i32, grids: i32, extras: i32): Layout {
  const layout = allocateStruct<Layout>();
  layout.side = side;
  layout.channels = channels;
  layout.grids = grids;
  layout.extras = extras;
  return layout;
}


@inline
export function featurePair(first: i32, second: i32): u32 {
  return first | (second << 16);
}

/** A cell up to `reach` away from `feature`, in its channel or, by `otherChannel` chance, in any. */
function neighbour(layout: Layout, feature: i32, reach: i32, otherChannel: f64, random: Random): i32 {
  if (feature >= layout.zero) return feature;
  const line = feature / layout.side;
  const row = line / layout.channels;
  const channel = random.chance(otherChannel) ? random.below(layout.channels) : line % layout.channels;
  const down = random.below(2 * reach + 1) - reach;
  const across = random.below(2 * reach + 1) - reach;
  return layout.index(row / layout.side, (row % layout.side) + down, channel, (feature % layout.side) + across);
}

/** Two features to subtract: a cell and nothing, two cells near each other, or now and then an extra. */
export function proposePair(layout: Layout, random: Random): u32 {
  if (layout.extras > 0 && random.chance(0.06)) {
    return featurePair(layout.zero + 1 + random.below(layout.extras), layout.zero);
  }
  const first = random.below(layout.zero);
  return featurePair(
    first,
    random.chance(0.15) ? layout.zero : neighbour(layout, first, 1 + random.below(3), 0.35, random),
  );
}

/** A pair that resembles a good one. */
export function varyPair(layout: Layout, pair: u32, random: Random): u32 {
  const first = <i32>(pair & 0xffff);
  const second = <i32>(pair >> 16);
  if (random.chance(0.5)) return featurePair(neighbour(layout, first, 1, 0.15, random), second);
  return featurePair(
    first,
    second < layout.zero ? neighbour(layout, second, 1, 0.15, random) : neighbour(layout, first, 2, 0.35, random),
  );
}
