import type { Sighting } from '../wasm/cascade.js';
import type { HeadState, Place } from '../wasm/head-region.js';
import type { Pose } from '../wasm/rotation.js';
import { startFilter } from '../wasm/tracking.js';

/** Milliseconds over which the velocity is averaged. */
const VELOCITY_MEMORY = 120;
/** A head is expected to keep moving for this many milliseconds, and then to stop. */
const LONGEST_GLIDE = 900;
/** Below this confidence, a head that is going behind another is dragged along by it. */
const PLAIN_IN_A_CROWD = 0.8;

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
  /** The last place that can be trusted, from which a head out of sight is expected to glide on. */
  #plain: { place: Place; at: number };

  constructor(
    readonly id: number,
    public last: Sighting,
    public seenAt: number,
    /** What counts as straight ahead. */
    public neutral: Pose | undefined,
  ) {
    this.filter = startFilter(last);
    this.smoothed = last;
    this.#plain = { place: last.place, at: seenAt };
    this.thumbnail = last.thumbnail;
  }

  expectedAt(time: number): Place {
    const { place, at } = this.visible ? { place: this.last.place, at: this.seenAt } : this.#plain;
    const elapsed = Math.min(time - at, LONGEST_GLIDE);
    return { x: place.x + this.#velocity.x * elapsed, y: place.y + this.#velocity.y * elapsed, size: place.size };
  }

  /** `clear` says that no other head is near enough to have got into the picture. */
  see(sighting: Sighting, time: number, clear: boolean): void {
    const elapsed = time - this.#plain.at;
    const isPlain = clear || sighting.confidence >= PLAIN_IN_A_CROWD || elapsed > LONGEST_GLIDE;
    if (isPlain && elapsed > 0) {
      const memory = Math.min(this.#watchedFor, clear ? VELOCITY_MEMORY : 3 * VELOCITY_MEMORY);
      for (const axis of ['x', 'y'] as const) {
        const moved = sighting.place[axis] - this.#plain.place[axis];
        this.#velocity[axis] = (this.#velocity[axis] * memory + moved) / (memory + elapsed);
      }
      this.#watchedFor += elapsed;
      this.#plain = { place: sighting.place, at: time };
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
    this.#plain = { place: this.last.place, at: this.seenAt };
    this.#velocity = { x: this.#velocity.x * factor, y: this.#velocity.y * factor };
    this.filter = startFilter({ pose: this.smoothed.pose, place: this.last.place });
  }
}
