import { sameHead } from '../detector/candidates.js';
import type { Frame } from '../input/image.js';
import type { Sighting } from '../wasm/cascade.js';
import type { Engine } from '../wasm/engine.js';
import type { Pose } from '../wasm/rotation.js';
import { countFrom, likeness, smoothHead, type TrackingKernels } from '../wasm/tracking.js';
import { isDoubtful, matchSightings, sizesApart } from './matching.js';
import { Track } from './track.js';
import type { Watcher } from './watcher.js';

/** Milliseconds for which a head out of sight keeps its id. */
const MEMORY = 1500;
/** Heads nearer than this many sizes get into each other's windows. */
const CROWDED = 1.1;

/** The heads of one video: which are in view, which may come back, and what each is called. */
export class Tracks {
  #tracks: Track[] = [];
  #nextId = 1;
  #previous?: { width: number; height: number; time: number };
  /** Straight ahead for heads that come later. */
  #neutral?: Pose;
  #awaitsNeutral = false;

  constructor(
    private readonly engine: Engine<TrackingKernels>,
    private readonly watcher: Watcher,
    private readonly maxFaces: number,
  ) {}

  reset(): void {
    this.#tracks = [];
    this.#nextId = 1;
    this.#previous = this.#neutral = undefined;
    this.#awaitsNeutral = false;
    this.watcher.reset();
  }

  recenter(): void {
    const visible = this.#visible().sort((a, b) => b.last.place.size - a.last.place.size);
    this.#awaitsNeutral = visible.length === 0;
    if (this.#awaitsNeutral) return;
    this.#neutral = visible[0].smoothed.pose;
    for (const track of this.#tracks) track.neutral = track.visible ? track.smoothed.pose : this.#neutral;
  }

  /** A copy of a track's pose that the caller may keep, counted from straight ahead. */
  shown({ neutral }: Track, pose: Pose): Pose {
    if (neutral) return countFrom(this.engine, pose, neutral);
    return { ...pose, matrix: [...pose.matrix], quaternion: [...pose.quaternion], direction: [...pose.direction] };
  }

  /** Returns the tracks in view. */
  update(frame: Frame, time: number): Track[] {
    const elapsed = this.#advance(frame, time);
    const sought = this.watcher.follow(frame, this.#tracks, time);
    // A doubtful sighting may lie askew on a head, and must not keep the search from finding it.
    const sure = sought.filter((sighting) => !isDoubtful(sighting));
    const found = sure.length < this.maxFaces ? this.watcher.search(frame, sure, elapsed) : [];
    const followed = sought.filter(({ place }) => !found.some((other) => sameHead(other.place, place)));
    const sightings = [...followed, ...found].slice(0, this.maxFaces);
    const matches = matchSightings(this.#tracks, sightings, time, (first, second) =>
      likeness(this.engine, first, second),
    );
    for (const track of this.#tracks) {
      const sighting = matches.get(track);
      if (sighting) this.#continue(track, sighting, sightings, time);
      else track.visible = false;
    }
    // Only the detector's word starts a track.
    const matched = new Set(matches.values());
    for (const sighting of sightings.slice(followed.length)) {
      if (!matched.has(sighting)) this.#tracks.push(new Track(this.#nextId++, sighting, time, this.#neutral));
    }
    if (this.#awaitsNeutral) this.recenter();
    return this.#visible();
  }

  #visible(): Track[] {
    return this.#tracks.filter(({ visible }) => visible);
  }

  #continue(track: Track, sighting: Sighting, all: Sighting[], time: number): void {
    const seconds = Math.max(time - track.seenAt, 1) / 1000;
    track.see(
      sighting,
      time,
      all.every((other) => other === sighting || sizesApart(other.place, sighting.place) > CROWDED),
    );
    track.smoothed = smoothHead(this.engine, track.filter, sighting, seconds);
  }

  /** Drops or rescales the tracks as the new frame needs. Returns the time since the last, infinite after a break. */
  #advance({ width, height }: Frame, time: number): number {
    const previous = this.#previous;
    this.#previous = { width, height, time };
    if (!previous) return Infinity;
    const sameShape = Math.abs((width * previous.height) / (height * previous.width) - 1) < 0.02;
    const unbroken = sameShape && time >= previous.time;
    this.#tracks = unbroken ? this.#tracks.filter(({ visible, seenAt }) => visible || time - seenAt <= MEMORY) : [];
    if (width !== previous.width) for (const track of this.#tracks) track.scale(width / previous.width);
    return unbroken && width === previous.width ? time - previous.time : Infinity;
  }
}
