import type { Sighting } from '../wasm/cascade.js';
import type { HeadState, Place } from '../wasm/head-region.js';
import type { Pose } from '../wasm/rotation.js';
import { startFilter } from '../wasm/tracking.js';

/** Milliseconds over which the velocity is averaged. */
const VELOCITY_MEMORY = 120;
/** A head is expected to keep moving for this many milliseconds, and then to stop. */
const LONGEST_GLIDE = 700;

/** One head, from frame to frame. */
export class Track {
  visible = true;
  filter: Float64Array;
  smoothed: HeadState;
  /** How the head looked when it was last seen well. */
  thumbnail: Uint8Array;
  /** Pixels a millisecond. */
  #velocity = { x: 0, y: 0 };
  #watchedFor = 0;

  constructor(
    readonly id: number,
    public last: Sighting,
    public seenAt: number,
    /** What counts as straight ahead. */
    public neutral: Pose | undefined,
  ) {
    this.filter = startFilter(last);
    this.smoothed = last;
    this.thumbnail = last.thumbnail;
  }

  expectedAt(time: number): Place {
    const { x, y, size } = this.last.place;
    const elapsed = Math.min(time - this.seenAt, LONGEST_GLIDE);
    return { x: x + this.#velocity.x * elapsed, y: y + this.#velocity.y * elapsed, size };
  }

  /** `clear` says that no other head is near enough to have got into the picture. */
  see(sighting: Sighting, time: number, clear: boolean): void {
    const elapsed = time - this.seenAt;
    if (elapsed > 0) {
      const memory = Math.min(this.#watchedFor, clear ? VELOCITY_MEMORY : 3 * VELOCITY_MEMORY);
      for (const axis of ['x', 'y'] as const) {
        const moved = sighting.place[axis] - this.last.place[axis];
        this.#velocity[axis] = (this.#velocity[axis] * memory + moved) / (memory + elapsed);
      }
      this.#watchedFor += elapsed;
    }
    if (!this.visible) this.filter = startFilter(sighting);
    if (clear && sighting.confidence > 0.6) this.thumbnail = sighting.thumbnail;
    this.last = sighting;
    this.seenAt = time;
    this.visible = true;
  }

  /** For a video that changes its resolution. */
  scale(factor: number): void {
    const { x, y, size } = this.last.place;
    this.last = { ...this.last, place: { x: x * factor, y: y * factor, size: size * factor } };
    this.#velocity = { x: this.#velocity.x * factor, y: this.#velocity.y * factor };
    this.filter = startFilter({ pose: this.smoothed.pose, place: this.last.place });
  }
}
