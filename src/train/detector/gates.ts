import type { DetectorArrays, Gate } from '../../model/detector.js';
import { classifierSettings } from '../heads/classifier.js';
import { Examples, quantile, type DetectorRun, type Material } from './lessons.js';

/** For each gate, its trees, and the share of varied faces that it may drop. Many of those are past recognition. */
export const GATES = [
  { trees: 384, loss: 0.03 },
  { trees: 512, loss: 0.02 },
  { trees: 640, loss: 0.002 },
];

/** Trains the next gate, on the faces and false windows that pass the scan and the gates before it. */
export async function trainGate(run: DetectorRun, material: Material, detector: DetectorArrays): Promise<Gate> {
  const { samples, capacity, candidates } = run.settings;
  const index = detector.gates.length;
  const [name, step] = [`gate ${index + 1} of ${GATES.length}`, 10 + 2 * index];
  const { trees, loss } = GATES[index];
  const wanted = Math.ceil(1.3 * samples);
  const examples = new Examples(run, material, 'gate', samples + wanted);
  await examples.addVariedFaces(name, detector, step);
  await examples.mine(name, detector, step, { wanted, every: 1, blind: false });
  const forest = await examples.boost(name, classifierSettings(trees * capacity, candidates), step);
  const traces = await examples.traceFaces(forest);
  const sums = traces.map(
    (trace, at) => examples.sums[examples.faces[at]] / 2 + trace[trace.length - 1] * forest.scales[0],
  );
  return { forest, floor: quantile(sums, loss) };
}
