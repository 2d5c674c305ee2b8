// Valle et al.'s experiment on Pointing'04, and the same on people who were not in training.
// Usage: npx tsx training/patch-forest-pointing04.ts DATA hold-out|unseen [WORKERS]
import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { scorePose, type ClassScores, type PoseSample } from 'headpose-forest/evaluate';
import { readImage, readPointing04, type FaceRow } from 'headpose-forest/node';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { trainPatchForest } from 'headpose-forest/train';

interface Split {
  seed: number;
  tested: Set<FaceRow>;
}

/** As in the paper. People do not face the markers symmetrically, and mirroring did worse on validation. */
const SETTINGS = { facesPerTree: 2457, mirror: false, boxJitter: 0, rollJitter: 0 };
/** The default, and the paper's "1 out of 10 possible patches". */
const STRIDES = [10, 3];
const SEEDS = [1, 2, 3];

/** A random tenth of the photos. */
function holdOut(faces: FaceRow[], seed: number): Split {
  const lot = ({ image }: FaceRow): string =>
    createHash('sha256')
      .update(`${seed} ${basename(image)}`)
      .digest('hex');
  const shuffled = faces.toSorted((a, b) => (lot(a) < lot(b) ? -1 : 1));
  return { seed, tested: new Set(shuffled.slice(0, Math.round(faces.length / 10))) };
}

/** Every third person, so that the three seeds test each person once. */
function unseen(faces: FaceRow[], seed: number): Split {
  const people = [...new Set(faces.map(({ subject }) => subject))].sort();
  return { seed, tested: new Set(faces.filter(({ subject }) => people.indexOf(subject) % SEEDS.length === seed - 1)) };
}

function format({ meanError, exact, within15 }: ClassScores): string {
  return `${meanError.toFixed(2)}°, ${(100 * exact).toFixed(1)}% exact, ${(100 * within15).toFixed(1)}% within 15°`;
}

function report(title: string, samples: PoseSample[]): void {
  const { count, yaw, rounded, winningClass } = scorePose(samples);
  console.log(`${title}, ${count} faces: continuous ${yaw.toFixed(2)}°`);
  console.log(`  rounded ${format(rounded)}; winning class ${format(winningClass!)}`);
}

const [data, protocol, workers] = process.argv.slice(2);
const splitFor = { 'hold-out': holdOut, unseen }[protocol];
if (!splitFor) throw new Error('Usage: patch-forest-pointing04.ts DATA hold-out|unseen [WORKERS]');

const faces = await readPointing04(join(data, 'pointing04'));
const pooled = STRIDES.map((): PoseSample[] => []);
for (const { seed, tested } of SEEDS.map((seed) => splitFor(faces, seed))) {
  const learned = faces.filter((face) => !tested.has(face));
  const pose = await trainPatchForest(learned, { seed, settings: SETTINGS, workers: Number(workers) || undefined });
  const models = { pose, detector: false } as const;
  const forests = await Promise.all(STRIDES.map((stride) => createPatchForest({ models, stride })));
  for (const { image, box, yaw } of tested) {
    const photo = await readImage(image);
    const estimates = forests.map((forest) => forest.estimate(photo, { boxes: [box] })[0]);
    estimates.forEach((estimate, index) => pooled[index].push({ truth: { yaw: yaw! }, estimate }));
  }
  report(`Seed ${seed}, stride ${STRIDES[0]}`, pooled[0].slice(-tested.size));
}
STRIDES.forEach((stride, index) => report(`Pooled, stride ${stride}`, pooled[index]));
