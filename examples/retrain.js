// Adapts the shipped cascade to faces from your own camera, and scores both models on faces that it has not seen:
//   node examples/retrain.js train.csv test.csv my-camera.hpf
import { createHeadPose } from 'headpose-forest';
import { scorePose } from 'headpose-forest/evaluate';
import { readFaceTable, readImage, saveFile } from 'headpose-forest/node';
import { trainCascade } from 'headpose-forest/train';

const [trainTable, testTable, out] = process.argv.slice(2);
const [trainFaces, testFaces] = [await readFaceTable(trainTable), await readFaceTable(testTable)];

async function meanError(pose) {
  const headPose = await createHeadPose({ models: { pose, detector: false } });
  const samples = [];
  for (const truth of testFaces) {
    const [estimate] = headPose.estimate(await readImage(truth.image), { boxes: [truth.box] });
    samples.push({ truth, estimate });
  }
  const { mean, yaw } = scorePose(samples);
  return (mean ?? yaw).toFixed(2);
}

const shipped = import.meta.resolve('headpose-forest/models/cascade.hpf');
const model = await trainCascade(trainFaces, { base: shipped, data: trainTable, onReport: console.error });
await saveFile(out, model);
console.log(`error: ${await meanError(shipped)}° before, ${await meanError(model)}° after`);
