import type { Candidate, Hit } from '../wasm/detector.js';
import type { Place } from '../wasm/head-region.js';

export function squaredDistance(a: Place, b: Place): number {
  const [across, down] = [a.x - b.x, a.y - b.y];
  return across * across + down * down;
}

/** Whether two places are on one head. Two heads side by side are at least 0.8 sizes apart. */
export function sameHead(a: Place, b: Place): boolean {
  const reach = 0.5 * Math.max(a.size, b.size);
  return squaredDistance(a, b) < reach * reach && a.size < 3 * b.size && b.size < 3 * a.size;
}

/** An eye, a mouth or an ear can pass for a small face. */
function isPartOf(head: Place, part: Place): boolean {
  return part.size < head.size && squaredDistance(head, part) < 0.25 * head.size * head.size;
}

function isTaken(heads: Place[], place: Place): boolean {
  return heads.some((head) => sameHead(head, place) || isPartOf(head, place));
}

/** A head this sure needs no second opinion from the other hits on it. */
const SURE = 0.8;

/** Verifies hits off the `known` heads until `budget` have failed. Returns one candidate a head, surest first. */
export function verifyHits(
  hits: Hit[],
  verify: (place: Place) => Candidate | undefined,
  known: readonly Place[] = [],
  budget = Infinity,
): Candidate[] {
  const settled = [...known];
  const candidates: Candidate[] = [];
  for (const hit of hits) {
    if (isTaken(settled, hit)) continue;
    if (budget <= 0) break;
    const candidate = verify(hit);
    // Faces are free, so that a crowd is found at once.
    if (!candidate || candidate.confidence < SURE) budget--;
    if (!candidate) continue;
    candidates.push(candidate);
    if (candidate.confidence >= SURE) settled.push(candidate.place);
  }
  const taken = [...known];
  return candidates
    .sort((a, b) => b.logOdds - a.logOdds)
    .filter(({ place }) => !isTaken(taken, place) && taken.push(place));
}
