// Against the JavaScript peers, on the same pixels, on one thread. Usage: tsx bench/peers.ts DATA [box|frame|track]...
// $BENCH_STEP (default 8) scores every so-manyth AFLW2000 face; 0 leaves accuracy out.
import { createHeadPose } from 'headpose-forest';
import { scorePose, type PoseSample } from '../dist/evaluate/pose.js';
import { intersectionOverUnion } from '../dist/input/box.js';
import { readImage } from '../dist/node/index.js';
import type { Estimate, Face, RgbImage } from './adapters/adapter.js';
import { LIBRARIES } from './adapters/index.js';
import { createFsaNet } from './adapters/onnx.js';
import { cycle, panningClip, sceneOf, testFaces, type Scene } from './support/frames.js';
import { asyncContender, compare, contender, dataFolder, peer, record, type Facts } from './support/index.js';

const parts = process.argv.length > 3 ? process.argv.slice(3) : ['box', 'frame', 'track'];
const step = dataFolder ? Number(process.env.BENCH_STEP ?? 8) : 0;
const scored = step > 0 ? await testFaces(step) : [];
const timed = await testFaces(125);
const TURNS = { seconds: 0.4 };

/** Ours, first in each list, is synchronous, and is timed as it is called. */
function timing(name: string, run: () => unknown, facts?: Facts) {
  return name.startsWith('headpose') ? contender(name, run, facts) : asyncContender(name, async () => run(), facts);
}

function errorOf(pairs: [truth: Face, estimate: Face][]): Facts {
  const samples = pairs.filter(([, { yaw }]) => yaw !== undefined).map(([truth, estimate]) => ({ truth, estimate }));
  return samples.length > 0 ? { 'error (°)': scorePose(samples as PoseSample[]).mean as number } : {};
}

async function accuracyOf(estimate: Estimate, scenes: Scene[]): Promise<{ found: number; pairs: [Face, Face][] }> {
  const pairs: [Face, Face][] = [];
  for (const { image, face } of scenes) {
    const match = (await estimate(image)).find(({ box }) => intersectionOverUnion(box, face.box) >= 0.3);
    if (match) pairs.push([face, match]);
  }
  return { found: (100 * pairs.length) / scenes.length, pairs };
}

async function poseFromBox(): Promise<void> {
  const load = async (face: Scene['face']): Promise<Scene> => ({
    face,
    image: (await readImage(face.image)) as RgbImage,
  });
  const [photos, labelled] = [await Promise.all(timed.map(load)), await Promise.all(scored.map(load))];
  async function entrant(name: string, poseOf: (scene: Scene) => Face | Promise<Face>) {
    const pairs: [Face, Face][] = [];
    for (const scene of labelled) pairs.push([scene.face, await poseOf(scene)]);
    const next = cycle(photos);
    return timing(name, () => poseOf(next()), errorOf(pairs));
  }
  const entrants = [];
  for (const quality of ['balanced', 'fast', 'best'] as const) {
    const headPose = await createHeadPose({ quality, models: { detector: false } });
    const poseOf = ({ image, face }: Scene) => headPose.estimate(image, { boxes: [face.box] })[0];
    entrants.push(await entrant(`headpose-forest, ${quality}`, poseOf));
  }
  const fsaNet = await peer('FSA-Net', async () => {
    const poseOf = await createFsaNet(dataFolder ?? '.');
    return entrant('FSA-Net', ({ image, face }) => poseOf(image, face.box));
  });
  await compare('Pose from a box', [...entrants, fsaNet], TURNS);
}

async function eachLibrary(enter: (name: string, estimate: Estimate) => Promise<ReturnType<typeof timing>>) {
  const entrants = [];
  for (const [name, load] of Object.entries(LIBRARIES)) {
    entrants.push(await peer(name, async () => enter(name, await load(dataFolder ?? '.'))));
  }
  return entrants;
}

async function wholeFrame(): Promise<void> {
  const scenesOf = (faces: Scene['face'][], height: number) => Promise.all(faces.map((face) => sceneOf(face, height)));
  const [frames, usual, smallest] = [
    await scenesOf(timed, 160),
    await scenesOf(scored, 160),
    await scenesOf(scored, 48),
  ];
  const entrants = await eachLibrary(async (name, estimate) => {
    const [{ found, pairs }, small] = [await accuracyOf(estimate, usual), await accuracyOf(estimate, smallest)];
    const facts = step > 0 ? { 'found (%)': found, 'found at 48 pixels (%)': small.found, ...errorOf(pairs) } : {};
    const next = cycle(frames);
    return timing(name, () => estimate(next().image), facts);
  });
  await compare('A 640×480 frame, detection and pose', entrants, TURNS);
}

async function tracking(): Promise<void> {
  const { createTracker } = await import('headpose-forest/tracking');
  const [tracker, clip] = [await createTracker(), await panningClip(timed[0])];
  let frame = 0;
  const track = () => tracker.update(clip[frame % clip.length], (frame++ * 1000) / 30);
  const entrants = await eachLibrary(async (name, estimate) => {
    const next = cycle(clip);
    return timing(name, () => estimate(next()));
  });
  const [, detection] = await compare(
    'Tracking one head in 640×480 video, against a search of every frame',
    [contender('headpose-forest, tracking', track), ...entrants],
    TURNS,
  );
  let held = 0;
  const times = Array.from({ length: 3000 }, () => {
    const start = performance.now();
    held += Number(track().length === 1);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  record('Tracking, frame by frame', {
    'frames with the head held (%)': held / 30,
    '99th percentile (ms)': times[2970],
    'share of our full detection': times[2970] / 1000 / detection.seconds.median,
  });
}

if (parts.includes('box')) await poseFromBox();
if (parts.includes('frame')) await wholeFrame();
if (parts.includes('track')) await tracking();
