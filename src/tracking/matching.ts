import { squaredDistance } from '../detector/candidates.js';
import type { Sighting } from '../wasm/cascade.js';
import type { Place } from '../wasm/head-region.js';
import type { Track } from './track.js';

/** How far from where it was expected a head may be, in head sizes: at once, and more for each second unseen. */
const SLACK = 0.6;
const SLACK_A_SECOND = 3;
/** What it costs to look wholly unlike oneself, against the full slack of distance. */
const LOOKS_WEIGHT = 2.5;
/** To get its id back, a head must be within this share of its slack, or look at least this much like itself. */
const [ON_COURSE, LEAST_LIKENESS] = [0.4, 0.25];
/** A doubtful sighting must look this much like the last one, or it has slid onto something else. */
const UNBROKEN = 0.6;

export const isDoubtful = ({ confidence }: Sighting): boolean => confidence < 0.5;

export function sizesApart(a: Place, b: Place): number {
  return (2 * Math.sqrt(squaredDistance(a, b))) / (a.size + b.size);
}

/** Pairs tracks and sightings one to one, best fit first, by place, size and looks. */
export function matchSightings(
  tracks: readonly Track[],
  sightings: readonly Sighting[],
  time: number,
  likeness: (first: Uint8Array, second: Uint8Array) => number,
): Map<Track, Sighting> {
  const pairs = tracks.flatMap((track) => {
    const expected = track.expectedAt(time);
    const slack = SLACK + (SLACK_A_SECOND * Math.min(time - track.seenAt, 1000)) / 1000;
    return sightings.flatMap((sighting) => {
      const distance = sizesApart(expected, sighting.place) / slack;
      const growth = Math.max(expected.size / sighting.place.size, sighting.place.size / expected.size) - 1;
      if (distance > 1 || growth > 0.8) return [];
      if (isDoubtful(sighting) && likeness(track.last.thumbnail, sighting.thumbnail) < UNBROKEN) return [];
      const alike = likeness(track.thumbnail, sighting.thumbnail);
      if (!track.visible && distance > ON_COURSE && alike < LEAST_LIKENESS) return [];
      return [{ track, sighting, cost: distance + growth + LOOKS_WEIGHT * (1 - alike) + (track.visible ? 0 : 0.3) }];
    });
  });
  const matches = new Map<Track, Sighting>();
  const taken = new Set<Sighting>();
  for (const { track, sighting } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (matches.has(track) || taken.has(sighting)) continue;
    matches.set(track, sighting);
    taken.add(sighting);
  }
  return matches;
}
