import type { Plan } from '../wasm/cascade.js';

/** Trades time for accuracy. */
export type Quality = 'fast' | 'balanced' | 'best';

/** `count` is the number of stages up to the judged one. */
export const PLANS: Record<Quality, (count: number) => Plan> = {
  fast: (count) => {
    const stages = indices(count).filter((stage) => stage < 3 || stage === count - 1);
    return { stages, looks: 1, starts: 1, enough: 0, followed: 2 };
  },
  balanced: (count) => ({ stages: indices(count), looks: 2, starts: 9, enough: 0.8, followed: 4 }),
  best: (count) => ({ stages: indices(count), looks: 2, starts: 9, enough: Infinity, followed: count }),
};

function indices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
