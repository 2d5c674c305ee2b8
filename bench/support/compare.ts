import type { Contender, Skipped, Timing } from './contender.js';
import { formatFacts, formatSeconds, rounded, save, spreadOf, type Standing } from './results.js';

export interface CompareOptions {
  /** Default: $BENCH_ROUNDS, or 5. */
  rounds?: number;
  /** Each contender's turn in a round. Default 0.15. */
  seconds?: number;
  /** Whether an uncounted round comes first. Default true. */
  warmUp?: boolean;
}

function print({ name, seconds, cpuSeconds, ratio, cpuRatio, facts }: Standing): void {
  const time = `${formatSeconds(seconds.median).padStart(9)} (CPU ${formatSeconds(cpuSeconds.median)})`;
  const range = `${rounded(ratio.low)} to ${rounded(ratio.high)}; CPU ${rounded(cpuRatio.median)}×`;
  console.log(`  ${name.padEnd(36)} ${time.padEnd(26)} ${rounded(ratio.median)}× (${range})  ${formatFacts(facts)}`);
}

/** Times the contenders in turn, round after round, so that all meet the same load. Ratios are to the first. */
export async function compare(
  title: string,
  entrants: (Contender | Skipped)[],
  { rounds = Number(process.env.BENCH_ROUNDS ?? 5), seconds = 0.15, warmUp = true }: CompareOptions = {},
): Promise<Standing[]> {
  const contenders = entrants.filter((entrant) => 'time' in entrant);
  const skipped = entrants.filter((entrant) => 'skipped' in entrant);
  const timings = contenders.map((): Timing[] => []);
  try {
    for (let round = warmUp ? -1 : 0; round < rounds; round++) {
      for (const [index, contender] of contenders.entries()) {
        const timing = await contender.time(seconds);
        if (round >= 0) timings[index].push(timing);
      }
    }
  } finally {
    for (const contender of contenders) await contender.close?.();
  }
  const standings = contenders.map(({ name, facts }, index): Standing => {
    const own = timings[index];
    return {
      name,
      seconds: spreadOf(own.map(({ wall }) => wall)),
      cpuSeconds: spreadOf(own.map(({ cpu }) => cpu)),
      ratio: spreadOf(own.map(({ wall }, round) => wall / timings[0][round].wall)),
      cpuRatio: spreadOf(own.map(({ cpu }, round) => cpu / timings[0][round].cpu)),
      facts,
    };
  });
  console.log(`\n${title}`);
  standings.forEach(print);
  for (const { name, skipped: reason } of skipped) console.log(`  ${name.padEnd(36)} skipped: ${reason}`);
  save({ title, standings, skipped });
  return standings;
}
