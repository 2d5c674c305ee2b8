import type { DetectorArrays, Gate } from '../../model/detector.js';
import { classifierSettings } from '../heads/classifier.js';
import { rowsByRange } from '../heads/ranges.js';
import { Examples, quantile, TRACED, type DetectorRun, type Material } from './lessons.js';

/**
 * For each gate: its trees, the turns between its forests, and the share of varied faces that it may drop, many of which
 * are past recognition. Few false windows reach a late gate, so it takes more views of each photo.
 */
const GATES = [
  { trees: 448, edges: [], loss: 0.025, views: 1 },
  { trees: 384, edges: [35], loss: 0.015, views: 2 },
  { trees: 640, edges: [25, 50], loss: 0.002, views: 4 },
];

/** The stages that a detector takes from its base. */
export const ALIGNING_STAGES = GATES.length - 1;

/** Trains the next gate, on the faces and false windows that pass the scan and the gates before it. */
export async function trainGate(run: DetectorRun, material: Material, detector: DetectorArrays): Promise<Gate> {
  const { samples, capacity, candidates } = run.settings;
  const index = detector.gates.length;
  const [name, step] = [`gate ${index + 1} of ${detector.stages.length + 1}`, 10 + 2 * index];
  const { trees, edges, loss, views } = GATES[index];
  const wanted = Math.ceil(1.5 * samples);
  const examples = new Examples(run, material, 'gate', samples + wanted);
  await examples.addVariedFaces(name, detector, step);
  await examples.mine(name, detector, step, { wanted, views });
  const { faces, others, sums, turns } = examples;
  const settings = classifierSettings(trees * capacity, candidates);
  const forests = await run.map(`${name}: forests`, rowsByRange([...faces, ...others], turns, edges), (rows, range) =>
    examples.boost(settings, step, rows, range),
  );
  const rangeOf = (row: number): number => edges.filter((edge) => turns[row] > edge).length;
  const judged = await Promise.all(
    forests.map(async (forest, range) => {
      const rows = faces.slice(0, TRACED).filter((row) => rangeOf(row) === range);
      const traces = await examples.trace(forest, rows);
      return traces.map((trace, at) => sums[rows[at]] / 2 + trace[trace.length - 1] * forest.scales[0]);
    }),
  );
  return { edges, forests, floor: quantile(judged.flat(), loss) };
}
