import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parse } from 'node:path';
import type { Facts, Skipped } from './contender.js';

export const RESULTS = new URL('../results/', import.meta.url);

/** Over the rounds. */
export interface Spread {
  median: number;
  low: number;
  high: number;
}

export interface Standing {
  name: string;
  seconds: Spread;
  cpuSeconds: Spread;
  /** This contender's time over the first one's, round by round. */
  ratio: Spread;
  cpuRatio: Spread;
  facts?: Facts;
}

export interface Result {
  title: string;
  standings?: Standing[];
  skipped?: Skipped[];
  facts?: Facts;
}

export interface SuiteResults {
  suite: string;
  machine: string;
  results: Result[];
}

const suite = parse(process.argv[1]).name;
const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
const results: Result[] = [];

/** Adds to bench/results/<suite>.json. */
export function save(result: Result): void {
  results.push(result);
  mkdirSync(RESULTS, { recursive: true });
  const content: SuiteResults = { suite, machine, results };
  writeFileSync(new URL(`${suite}.json`, RESULTS), JSON.stringify(content, undefined, 2));
}

export function spreadOf(values: number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return { median, low: sorted[0], high: sorted[sorted.length - 1] };
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

export function formatSeconds(seconds: number): string {
  if (seconds >= 1) return `${rounded(seconds)} s`;
  return seconds >= 1e-3 ? `${rounded(seconds * 1e3)} ms` : `${rounded(seconds * 1e6)} µs`;
}

export function formatFacts(facts: Facts = {}): string {
  const entries = Object.entries(facts);
  return entries
    .map(
      ([name, value]) => `${name}: ${typeof value === 'number' && !Number.isInteger(value) ? rounded(value) : value}`,
    )
    .join(', ');
}

/** Reports figures that are not times, such as sizes or memory. Put the unit in each name. */
export function record(title: string, facts: Facts): void {
  console.log(`\n${title}\n  ${formatFacts(facts)}`);
  save({ title, facts });
}
