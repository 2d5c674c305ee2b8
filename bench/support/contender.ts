import Benchmark from 'benchmark';

/** Seconds a call. */
export interface Timing {
  wall: number;
  cpu: number;
}

export type Facts = Record<string, number | string>;

export interface Contender {
  name: string;
  /** Runs for about `seconds`. */
  time(seconds: number): Promise<Timing>;
  /** Shown beside the time, such as an accuracy. */
  facts?: Facts;
  close?(): unknown;
}

export interface Skipped {
  name: string;
  skipped: string;
}

async function timeWith(options: (count: () => void) => Benchmark.Options, seconds: number): Promise<Timing> {
  let calls = 0;
  let before: NodeJS.CpuUsage | undefined;
  const count = (): void => {
    if (calls++ === 0) before = process.cpuUsage();
  };
  const limits = { minTime: seconds / 5, maxTime: seconds / 2, minSamples: 1, initCount: 1, delay: 0 };
  const benchmark = new Benchmark({ ...limits, ...options(count) });
  await new Promise((resolve) => benchmark.on('complete', resolve).run());
  if (benchmark.error) throw benchmark.error;
  const { user, system } = process.cpuUsage(before);
  return { wall: benchmark.stats.mean, cpu: (user + system) / 1e6 / calls };
}

export function contender(name: string, run: () => unknown, facts?: Facts): Contender {
  const options = (count: () => void): Benchmark.Options => ({
    fn() {
      count();
      run();
    },
  });
  return { name, facts, time: (seconds) => timeWith(options, seconds) };
}

export function asyncContender(name: string, run: () => Promise<unknown>, facts?: Facts): Contender {
  const options = (count: () => void): Benchmark.Options => ({
    defer: true,
    fn(deferred: Benchmark.Deferred) {
      count();
      void run().then(() => deferred.resolve());
    },
  });
  return { name, facts, time: (seconds) => timeWith(options, seconds) };
}
