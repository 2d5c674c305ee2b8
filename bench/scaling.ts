// How the library's time grows with pixels, faces and table rows, and what each method costs.
// Usage: tsx bench/scaling.ts DATA
import { createHeadPose } from 'headpose-forest';
import { formatFaceTable, readFaceTable } from 'headpose-forest/node';
import { createPatchForest } from 'headpose-forest/patch-forest';
import { createSegmenter } from 'headpose-forest/segmentation';
import { createTracker } from 'headpose-forest/tracking';
import type { RgbImage } from './adapters/adapter.js';
import { crowdOf, cycle, sceneOf, testFaces } from './support/frames.js';
import { asyncContender, compare, contender, temporaryFile, type Contender } from './support/index.js';

const faces = await testFaces(39);
const headPose = await createHeadPose();

function estimating(name: string, image: RgbImage): Contender {
  return contender(name, () => headPose.estimate(image), { 'faces found': headPose.estimate(image).length });
}

const bySize: Contender[] = [];
for (const [width, height] of [
  [640, 480],
  [160, 120],
  [1920, 1080],
  [4000, 3000],
  [6000, 4000],
]) {
  bySize.push(estimating(`${width}×${height}`, (await sceneOf(faces[0], height / 3, width, height)).image));
}
await compare('Detection and pose, by image size', bySize);

const byCount: Contender[] = [];
for (const count of [1, 5, 50]) byCount.push(estimating(`${count} in the photo`, await crowdOf(faces, count)));
await compare('Detection and pose at 1920×1080, by number of faces', byCount);

const METHODS = { cascade: createHeadPose, 'patch forest': createPatchForest, segmentation: createSegmenter };
const scenes = await Promise.all(faces.slice(0, 16).map((face) => sceneOf(face)));
const byMethod: Contender[] = [];
for (const [name, create] of Object.entries(METHODS)) {
  const [estimator, next] = [await create(), cycle(scenes)];
  byMethod.push(
    contender(name, () => {
      const { image, face } = next();
      estimator.estimate(image, { boxes: [face.box] });
    }),
  );
}
await compare('One face from its box, by method', byMethod);

await compare(
  'Loading the models, with the module compiled',
  Object.entries({ ...METHODS, tracker: createTracker }).map(([name, create]) =>
    asyncContender(name, async () => (await create()).dispose()),
  ),
);

const tables = [2000, 20_000].map((length) => {
  const table = temporaryFile(Buffer.from(formatFaceTable(Array.from({ length }, cycle(faces)))));
  return asyncContender(`${length} rows`, () => readFaceTable(table));
});
await compare('Reading a face table', tables);
