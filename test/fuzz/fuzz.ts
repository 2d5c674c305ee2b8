// Runs each case on the module with bounds checks and on the plain one. The two lay memory out differently and leave
// different bytes in it, so their answers agree only if none depends on memory that was never written.
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { HeadPoseError } from 'headpose-forest';
import { checkedModule } from './checked-module';
import type { Target, Trial } from './targets';

export interface Tally {
  answered: number;
  refused: number;
}

type Outcome = { answer: unknown } | { refusal: string };

const TRIALS_A_BATCH = 200;

// It holds every kernel of core.wasm too.
const bytes = readFileSync('wasm/papers.wasm');
const [checked, plain] = [checkedModule(bytes), new WebAssembly.Module(bytes)];

/** No input here is large enough to excuse running out of memory. */
function refusalOf(error: unknown): Outcome {
  if (!(error instanceof HeadPoseError) || error.name === 'EngineError') throw error;
  return { refusal: error.code };
}

function attempt(call: () => unknown): Outcome {
  try {
    return { answer: call() };
  } catch (error) {
    return refusalOf(error);
  }
}

function outcomesOf(trial: Trial, wasm: WebAssembly.Module): Promise<Outcome[]> {
  return trial(wasm).then(
    (calls) => calls.map(attempt),
    (error) => [refusalOf(error)],
  );
}

function assertSound(value: unknown, name: string): void {
  if (typeof value === 'number') {
    if (!(name === 'confidence' ? value >= 0 && value <= 1 : Number.isFinite(value)))
      assert.fail(`${name} is ${value}`);
  } else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
    for (const [key, part] of Object.entries(value)) assertSound(part, Array.isArray(value) ? name : key);
  }
}

/** Runs at least `cases` cases, and throws the first that fails, shrunk. One seed gives one run. */
export async function fuzz({ trials }: Target, cases: number, seed: number): Promise<Tally> {
  const tally = { answered: 0, refused: 0 };
  const property = fc.asyncProperty(trials, async ({ trial }) => {
    const outcomes = await outcomesOf(trial, checked);
    assertSound(outcomes, 'the answer');
    if (outcomes.some((outcome) => 'answer' in outcome))
      assert.deepStrictEqual(outcomes, await outcomesOf(trial, plain));
    for (const outcome of outcomes) tally['answer' in outcome ? 'answered' : 'refused']++;
  });
  const left = (): number => cases - tally.answered - tally.refused;
  for (let batch = 0; left() > 0; batch++) {
    const numRuns = Math.min(Math.ceil(left() / 20), TRIALS_A_BATCH);
    await fc.assert(property, { seed: seed * 100_000 + batch, numRuns, unbiased: true });
  }
  return tally;
}
