import { boxOfHead } from '../cascade/head-box.js';
import { sameHead } from '../detector/candidates.js';
import type { Detector } from '../detector/detector.js';
import { overlapsImage } from '../input/box.js';
import type { Frame } from '../input/image.js';
import type { Cascade, Sighting, Start } from '../wasm/cascade.js';
import type { Place } from '../wasm/head-region.js';
import { splitSearch } from './search-parts.js';
import type { Track } from './track.js';

/** The confidence at which a head in view is followed without a second look, is still held, and is taken up anew. */
const [PLAIN, HELD, TAKEN_UP] = [0.7, 0.2, 0.35];
/** One part of the search is due this often, in milliseconds, so that slow video finds new heads as soon as fast. */
const PART_INTERVAL = 33;
/** The false hits that a part may spend time on. A face that scores below them gets its chance in a later frame. */
const PART_BUDGET = 3;

/** Looks at a frame: where the known heads should be, and in a part of the rest for new ones. */
export class Watcher {
  #nextPart = 0;

  constructor(
    private readonly cascade: Cascade,
    private readonly detector: Detector,
  ) {}

  reset(): void {
    this.#nextPart = 0;
  }

  /** One sighting for each head that the tracks lead to. */
  follow(frame: Frame, tracks: readonly Track[], time: number): Sighting[] {
    const sightings: Sighting[] = [];
    for (const track of [...tracks].sort((a, b) => Number(b.visible) - Number(a.visible))) {
      const expected = track.expectedAt(time);
      const isHidden = !track.visible && sightings.some(({ place }) => sameHead(place, expected));
      const sighting = isHidden ? undefined : this.#seek(frame, track, expected);
      if (sighting) addDistinct(sightings, sighting);
    }
    return sightings;
  }

  #sight(frame: Frame, place: Place, quaternion: readonly number[], start: Start): Sighting {
    return this.cascade.follow(frame, place, quaternion, start, this.detector.confirm);
  }

  #seek(frame: Frame, track: Track, expected: Place): Sighting | undefined {
    if (!isInside(expected, frame)) return undefined;
    const { quaternion } = track.last.pose;
    let best = track.visible ? this.#sight(frame, expected, quaternion, 'near') : undefined;
    if (!best || best.confidence < PLAIN) {
      const again = this.#sight(frame, expected, quaternion, 'rough');
      if (!best || again.confidence > best.confidence) best = again;
    }
    if (best.confidence < HELD && track.visible) best = this.#sight(frame, track.last.place, quaternion, 'frontal');
    const inView = overlapsImage(boxOfHead(best), frame);
    return inView && best.confidence >= (track.visible ? HELD : TAKEN_UP) ? best : undefined;
  }

  /** Sightings of heads besides the `known`. `elapsed` is the time since the last search. */
  search(frame: Frame, known: readonly Sighting[], elapsed: number): Sighting[] {
    const full = this.detector.fullSearch(frame);
    const parts = splitSearch(frame, full, this.detector.headPixels);
    const due = Math.max(Math.round(elapsed / PART_INTERVAL), 1);
    const searches =
      due >= parts.length - 1 ? [full] : Array.from({ length: due }, () => parts[this.#nextPart++ % parts.length]);
    const places = known.map(({ place }) => place);
    const found: Sighting[] = [];
    for (const search of searches) {
      for (const { place, pose, confidence } of this.detector.find(
        frame,
        search,
        places,
        search === full ? Infinity : PART_BUDGET,
      )) {
        const sighting = this.#sight(frame, place, pose.quaternion, 'near');
        sighting.confidence = (sighting.confidence + confidence) / 2;
        if (
          sighting.confidence < this.detector.minConfidence ||
          places.some((other) => sameHead(other, sighting.place))
        )
          continue;
        found.push(sighting);
        places.push(sighting.place);
      }
    }
    return found;
  }
}

function isInside({ x, y, size }: Place, { width, height }: Frame): boolean {
  return (
    x > -size / 4 &&
    y > -size / 4 &&
    x < width + size / 4 &&
    y < height + size / 4 &&
    size < 4 * Math.max(width, height)
  );
}

/** Of two sightings of one head, the plainer stays. */
function addDistinct(sightings: Sighting[], sighting: Sighting): void {
  const twin = sightings.findIndex(({ place }) => sameHead(place, sighting.place));
  if (twin < 0) sightings.push(sighting);
  else if (sighting.confidence > sightings[twin].confidence) sightings[twin] = sighting;
}
