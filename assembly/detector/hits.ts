import { allocate, allocateStruct } from '../arena';

/** A window that passed the scan: a centre from the plane's centre, a head size, and the scan's score. */
@unmanaged
export class Hit {
  x: f32;
  y: f32;
  size: f32;
  score: f32;
}

/** Level by level, and in each from the top down. */
@unmanaged
export class Hits {
  count: i32;
  data: usize;
  capacity: i32;


  @inline
  at(index: i32): Hit {
    return changetype<Hit>(this.data + index * offsetof<Hit>());
  }

  add(x: f64, y: f64, size: f64, score: i32): void {
    if (this.count == this.capacity) return;
    v128.store(changetype<usize>(this.at(this.count++)), f32x4(<f32>x, <f32>y, <f32>size, <f32>score));
  }
}

export function createHits(capacity: i32): Hits {
  const hits = allocateStruct<Hits>();
  hits.count = 0;
  hits.capacity = capacity;
  hits.data = allocate(<usize>capacity * offsetof<Hit>());
  return hits;
}

/** Hits of neighbouring levels this near, in head sizes, are on the same thing. */
const SAME_PLACE: f32 = 0.25;

/** Marks the weaker of each two hits on one place, in the last level (from `start`) and the one before, by its sign. */
export function markTwins(hits: Hits, previousStart: i32, start: i32): void {
  for (let index = start, first = previousStart; index < hits.count; index++) {
    const hit = hits.at(index);
    const reach = abs(hit.size) * SAME_PLACE;
    while (first < start && hits.at(first).y < hit.y - reach) first++;
    for (let near = first; near < start && hits.at(near).y <= hit.y + reach; near++) {
      const other = hits.at(near);
      if (abs(other.x - hit.x) > reach) continue;
      const weaker = other.score < hit.score ? other : hit;
      weaker.size = -abs(weaker.size);
    }
  }
}

export function dropMarked(hits: Hits): void {
  const count = hits.count;
  hits.count = 0;
  for (let index = 0; index < count; index++) {
    const hit = hits.at(index);
    if (hit.size > 0) hits.add(hit.x, hit.y, hit.size, <i32>hit.score);
  }
}
