const MULTIPLIES = 1_000_000;
/** On x86-64 processors of the last decade. */
const CYCLES_PER_MULTIPLY = 3;

function multiplyChain(value: number): number {
  for (let step = 0; step < MULTIPLIES; step++) value = Math.imul(value, value);
  return value;
}

/** The clock that the core really runs at, from the quickest of many chains of dependent multiplies. */
export function cyclesPerSecond(): number {
  let [quickest, value] = [Infinity, 0];
  for (let round = 0; round < 200; round++) {
    const start = performance.now();
    value = multiplyChain(value + 3);
    quickest = Math.min(quickest, performance.now() - start);
  }
  return (MULTIPLIES * CYCLES_PER_MULTIPLY) / (quickest / 1000);
}
