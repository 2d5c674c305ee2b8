import { SCAN_DEPTH, type DetectorArrays, type ScanArrays } from '../../model/detector.js';
import { TREE_GROUP } from '../../model/forest.js';
import { classifierSettings } from '../heads/classifier.js';
import { Examples, quantile, TRACED, type DetectorRun, type Material } from './lessons.js';

/** Each round mines with the last round's forest, and trains a larger one on all that has been mined. */
const ROUNDS = [
  { trees: 96, wanted: 0.5, every: 4 },
  { trees: 256, wanted: 0.8, every: 3 },
  { trees: 768, wanted: 1.2, every: 1 },
];

/** The share of varied faces that pass in the end, and the share of those that the first group of trees may drop. */
export interface Pruning {
  recall: number;
  earlyLoss: number;
}

/** While it is mined with, the scan is generous, which finds more to learn from. */
const GENEROUS: Pruning = { recall: 0.94, earlyLoss: 0.004 };
const [LOWEST, HIGHEST] = [-32_000, 32_000];

/** Direct backward pruning (Zhang and Viola 2007): only faces that pass in the end have a say in the early floors. */
export function chooseFloors(traces: Int32Array[], { recall, earlyLoss }: Pruning): Int16Array {
  const groups = traces[0].length;
  const column = (kept: Int32Array[], group: number): number[] => kept.map((trace) => trace[group]);
  const last = quantile(column(traces, groups - 1), 1 - recall);
  let kept = traces.filter((trace) => trace[groups - 1] >= last);
  return Int16Array.from({ length: groups }, (_, group) => {
    const floor = quantile(column(kept, group), earlyLoss / (group + 1));
    kept = kept.filter((trace) => trace[group] >= floor);
    return Math.min(Math.max(floor - 1, LOWEST), HIGHEST);
  });
}

function emptyScan(headPixels: number): ScanArrays {
  const tests = TREE_GROUP * SCAN_DEPTH;
  const forest = {
    shape: Int32Array.of(TREE_GROUP, SCAN_DEPTH, 1),
    firsts: new Uint16Array(tests),
    seconds: new Uint16Array(tests),
    thresholds: new Int8Array(tests),
    leaves: new Int8Array(TREE_GROUP * 2 ** SCAN_DEPTH),
    scales: Float32Array.of(1),
  };
  return { forest, floors: Int16Array.of(0), headPixels };
}

/** Trains the soft cascade that scans the pyramid, mining hard negatives in rounds. `traces` are faces' running sums. */
export async function trainScan(
  run: DetectorRun,
  material: Material,
): Promise<{ scan: ScanArrays; traces: Int32Array[] }> {
  const { samples, capacity, candidates, headPixels } = run.settings;
  const detector: DetectorArrays = { scan: emptyScan(headPixels), stages: [], gates: [], threshold: 0 };
  const examples = new Examples(run, material, 'scan', 4 * samples);
  await examples.addVariedFaces('scan', detector, 1);
  let traces: Int32Array[] = [];
  for (const [round, { trees, wanted, every }] of ROUNDS.entries()) {
    const name = `scan, round ${round + 1} of ${ROUNDS.length}`;
    await examples.mine(name, detector, 1 + round, { wanted: Math.ceil(wanted * samples), every, blind: round === 0 });
    // No joint refit: the first trees must make sense without the later ones.
    const settings = classifierSettings(trees * capacity, 2 * candidates, {
      depth: SCAN_DEPTH,
      rate: 0.4,
      refits: 0,
      coarseness: 0.35,
    });
    const [forest] = await run.map(`${name}: forest`, [settings], () => examples.boost(settings, 1 + round));
    traces = await examples.trace(forest, examples.faces.slice(0, TRACED));
    detector.scan = { forest, floors: chooseFloors(traces, GENEROUS), headPixels };
  }
  return { scan: detector.scan, traces };
}
