/** As OVERLAP in assembly/cascade/stage.ts. */
const OVERLAP = 7;
/** A range of turns with fewer samples than this learns from all of them. */
const FEWEST_SAMPLES = 400;

/** For each range of turns between `edges`, the rows that its forest learns from. */
export function rowsByRange(rows: number[], turns: Float32Array, edges: number[]): number[][] {
  return [...edges, Infinity].map((high, range) => {
    const low = edges[range - 1] ?? -Infinity;
    const inRange = rows.filter((row) => turns[row] > low - OVERLAP && turns[row] < high + OVERLAP);
    return inRange.length >= FEWEST_SAMPLES ? inRange : rows;
  });
}
