// Algorithm 1 compares probabilities across forests, so a forest that is too sure of itself steals its neighbours'
// votes. Each forest's face parts get a gain, such that on unseen people every pose wins its fair share.
import { allocate, allocateZeroed } from '../../arena';
import { largestLane } from '../../features/lanes';
import { POSES, Sites } from '../classify';
import { CLASSES } from '../forest';

const STORED_POSES = POSES / 2 + 1;
/** A ballot is 16 i16: each pose's surest face part, then the surest other class of any pose, then zeros. */
const BALLOT_BYTES = 32;
const ROUNDS = 30;
const DAMPING = 0.08;
/** So that a leaf still fits its byte. */
const MAX_GAIN = 2.0;

/** Up to `capacity` ballots, of the sites that some gain could make vote. The rest are zero. */
export function collectBallots(sites: Sites, capacity: i32): usize {
  const ballots = allocateZeroed((capacity + 1) * BALLOT_BYTES);
  const parts = i16x8(0, 0, 0, -1, -1, -1, 0, 0);
  const others = i16x8(-1, -1, -1, 0, 0, 0, 0, 0);
  for (let site = 0, ballot = ballots; site < sites.count && ballot < ballots + capacity * BALLOT_BYTES; site++) {
    let surest = i16x8.splat(0);
    for (let pose = 0; pose < POSES; pose++) {
      surest = i16x8.max_s(surest, sites.sum(pose, site));
      v128.store16_lane(ballot + pose * 2, largestLane(v128.and(sites.sum(pose, site), parts)), 0);
    }
    const part = i16x8.extract_lane_s(largestLane(v128.and(surest, parts)), 0);
    const other = i16x8.extract_lane_s(largestLane(v128.and(surest, others)), 0);
    store<i16>(ballot, other, POSES * 2);
    if (3 * part > 2 * other) ballot += BALLOT_BYTES;
    else memory.fill(ballot, 0, BALLOT_BYTES);
  }
  return ballots;
}

/** Adds `weight` to `shares`, split among the stored poses as one view's ballots vote. `factors` are Q15 lanes. */
function addVotes(ballots: usize, count: i32, factors: usize, weight: f64, shares: usize): void {
  const votes = memory.data(STORED_POSES * 4);
  memory.fill(votes, 0, STORED_POSES * 4);
  let total = 0;
  for (let ballot = ballots; ballot < ballots + count * BALLOT_BYTES; ballot += BALLOT_BYTES) {
    const low = i16x8.q15mulr_sat_s(v128.load(ballot), v128.load(factors));
    const high = i16x8.q15mulr_sat_s(v128.load(ballot, 16), v128.load(factors, 16));
    const peak = largestLane(i16x8.max_s(low, high));
    const winners = i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.eq(low, peak), i16x8.eq(high, peak)));
    if (popcnt(winners) > 1 || ctz(winners) >= POSES) continue;
    const tally = votes + abs(ctz(winners) - POSES / 2) * 4;
    store<i32>(tally, load<i32>(tally) + 1);
    total++;
  }
  for (let pose = 0; total > 0 && pose < STORED_POSES; pose++) {
    store<f64>(shares + pose * 8, load<f64>(shares + pose * 8) + (weight * load<i32>(votes + pose * 4)) / total);
  }
}

/**
 * ballots: `perView` for each of `views`. poses: each view's stored pose, a byte from 0 (frontal) to 6.
 * Returns 7 f64, whose geometric mean over the poses that have views is `level`.
 */
export function fitGains(ballots: usize, perView: i32, poses: usize, views: i32, level: f64): usize {
  const gains = allocate(STORED_POSES * 8);
  const crowds = allocateZeroed(STORED_POSES * 4);
  const shares = allocate(STORED_POSES * 8);
  const factors = allocateZeroed(BALLOT_BYTES);
  for (let pose = 0; pose < STORED_POSES; pose++) store<f64>(gains + pose * 8, level);
  for (let view = 0; view < views; view++) {
    const crowd = crowds + <usize>load<u8>(poses + view) * 4;
    store<i32>(crowd, load<i32>(crowd) + 1);
  }
  store<i16>(factors, <i16>(32767 / MAX_GAIN), POSES * 2);
  for (let round = 0; round < ROUNDS; round++) {
    for (let pose = 0; pose < POSES; pose++) {
      store<i16>(factors + pose * 2, <i16>((32767 / MAX_GAIN) * load<f64>(gains + abs(pose - POSES / 2) * 8)));
    }
    memory.fill(shares, 0, STORED_POSES * 8);
    for (let view = 0; view < views; view++) {
      const pose = <i32>load<u8>(poses + view);
      addVotes(
        ballots + view * perView * BALLOT_BYTES,
        perView,
        factors,
        sidesOf(pose) / load<i32>(crowds + pose * 4),
        shares,
      );
    }
    rebalance(gains, shares, crowds, level);
  }
  return gains;
}

/** Every stored pose but the frontal one stands for two. */
@inline
function sidesOf(pose: i32): f64 {
  return pose ? 2 : 1;
}

/** Lowers the gains of the poses that won more than their share. */
function rebalance(gains: usize, shares: usize, crowds: usize, level: f64): void {
  let logs: f64 = 0;
  let present = 0;
  for (let pose = 0; pose < STORED_POSES; pose++) {
    if (load<i32>(crowds + pose * 4) == 0) continue;
    const gain = load<f64>(gains + pose * 8) / Math.pow(0.1 + load<f64>(shares + pose * 8) / sidesOf(pose), DAMPING);
    store<f64>(gains + pose * 8, gain);
    logs += Math.log(gain);
    present++;
  }
  const scale = level / Math.exp(logs / present);
  for (let pose = 0; pose < STORED_POSES; pose++) {
    if (load<i32>(crowds + pose * 4)) store<f64>(gains + pose * 8, min(load<f64>(gains + pose * 8) * scale, MAX_GAIN));
  }
}

/** Multiplies the eyes, nose and mouth of `count` leaves. */
export function scaleParts(leaves: usize, count: i32, gain: f64): void {
  const part = <i16>((32767 / MAX_GAIN) * gain);
  const factors = i16x8(16384, 16384, 16384, part, part, part, 16384, 16384);
  for (const end = leaves + count * CLASSES; leaves < end; leaves += CLASSES) {
    const scaled = i16x8.q15mulr_sat_s(i16x8.shl(v128.load8x8_s(leaves), 1), factors);
    v128.store64_lane(leaves, i8x16.narrow_i16x8_s(scaled, scaled), 0);
  }
}
