// Training on a few hundred faces from one camera. Usage: tsx bench/accuracy/adapting.ts DATA
// Pointing'04 stands in for a user's table. Its labels are the markers that people faced, which the shipped model does not know.
import { createHeadPose } from 'headpose-forest';
import { scorePose, type PoseSample } from 'headpose-forest/evaluate';
import { readImage, readPointing04 } from 'headpose-forest/node';
import { trainCascade } from 'headpose-forest/train';
import { record } from '../support/index.js';
import { dataPath } from './sets.js';

const rows = (await readPointing04(dataPath('pointing04'))).map((row) => ({ ...row, roll: 0 }));
const taught = new Set([...new Set(rows.map(({ subject }) => subject))].slice(0, 10));
const training = rows.filter(({ subject }, index) => taught.has(subject) && index % 5 === 0);
const unseen = rows.filter(({ subject }) => !taught.has(subject));
const shipped = new URL('../../models/cascade.hpf', import.meta.url);

const MODELS = {
  'The shipped model': async () => shipped,
  'With a stage added': () => trainCascade(training, { base: shipped }),
  'Trained from nothing': () => trainCascade(training),
};
for (const [name, train] of Object.entries(MODELS)) {
  const start = performance.now();
  const headPose = await createHeadPose({ models: { detector: false, pose: await train() } });
  const seconds = (performance.now() - start) / 1000;
  const samples = [];
  for (const truth of unseen) {
    samples.push({ truth, estimate: headPose.estimate(await readImage(truth.image), { boxes: [truth.box] })[0] });
  }
  const { yaw, geodesic } = scorePose(samples as PoseSample[]);
  const counts = { 'training faces': training.length, 'faces of other people': unseen.length };
  record(name, { ...counts, 'yaw error (°)': yaw, 'geodesic error (°)': geodesic as number, seconds });
}
