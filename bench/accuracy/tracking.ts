// How the tracker holds heads, on clips and on generated 30 FPS video. Usage: tsx bench/accuracy/tracking.ts DATA
import { readVideo } from 'headpose-forest/node';
import { createTracker, type TrackedFace } from 'headpose-forest/tracking';
import sharp from 'sharp';
import { cutOut, drawScene, faceOn, greyOf } from '../../test/support/scenes.js';
import { cycle } from '../support/frames.js';
import { fixture, record } from '../support/index.js';
import { between, exposed, SENSOR_NOISE } from './conditions.js';
import { dataPath, mean, posedFaces } from './sets.js';

type Picture = Awaited<ReturnType<typeof cutOut>>;
type Thing = { picture: Picture; x: number; y: number };

const FRAME = 1000 / 30;
const tracker = await createTracker();
const suit = () => sharp(fixture('astronaut.jpg')).extract({ left: 0, top: 192, width: 512, height: 320 });
const backdrop = await greyOf(suit().resize(640, 480, { fit: 'fill' }));
const board = await greyOf(suit().flip().resize(200, 240));
const rows = await posedFaces();
const nextRow = cycle(rows.map((_, index) => rows[(index * 101) % rows.length]));

/** Tracks a new video, in which `thingsAt` says what each frame shows. */
function play(frames: number, thingsAt: (frame: number) => Thing[]): TrackedFace[][] {
  tracker.reset();
  return Array.from({ length: frames }, (_, frame) => {
    // Noise in one grey value stands for that of three colours, which partly cancels.
    const image = exposed(drawScene(backdrop, thingsAt(frame)), (SENSOR_NOISE * 2) / 3);
    return tracker.update(image, frame * FRAME);
  });
}

/** A head that a full search finds when it stands alone. The detector's own misses are counted in detection.ts. */
async function nextHead(size = between(70, 130)) {
  for (;;) {
    const row = nextRow();
    const head = { picture: await cutOut(row, size), x: between(120, 520), y: between(120, 360) };
    if (faceOn(play(1, () => [head])[0], head)) return { ...head, row };
  }
}

async function clips(): Promise<void> {
  let [frames, held, ids] = [0, 0, 0];
  for (const [name, people] of Object.entries({ female: 1, male: 1, 'female-and-male': 2 })) {
    const seen = new Set<number>();
    tracker.reset();
    for await (const { image, timestamp } of readVideo(dataPath(`video/head-pose-face-detection-${name}.gif`))) {
      const faces = tracker.update(image, timestamp);
      faces.forEach(({ id }) => seen.add(id));
      held += Number(faces.length === people);
      frames++;
    }
    ids += seen.size;
  }
  record('The three clips', { frames, 'with every head held (%)': (100 * held) / frames, 'ids, for 4 people': ids });
}

/** Half are crossings. In the others two heads walk side by side, and a board hides one for half a second. */
async function meetings(): Promise<void> {
  const counts = { meetings: 0, 'with ids swapped': 0, 'with a new id': 0, 'with a head lost at the end': 0 };
  for (; counts.meetings < 100; counts.meetings++) {
    const crosses = counts.meetings % 2 === 0;
    const heads = [await nextHead(), await nextHead()];
    const [speeds, ys] = [heads.map(() => between(3, 7)), heads.map(() => between(220, 260))];
    const headsAt = (frame: number): Thing[] =>
      heads.map(({ picture }, at) => {
        const [side, walked] = [2 * at - 1, speeds[at] * (frame - 35)];
        return { picture, x: 320 + (crosses ? side * walked : side * 120 + (speeds[0] * (frame - 35)) / 2), y: ys[at] };
      });
    const hides = (frame: number): boolean => !crosses && frame >= 28 && frame < 43;
    const video = play(71, (frame) => [
      ...headsAt(frame),
      ...(hides(frame) ? [{ ...headsAt(frame)[0], picture: board }] : []),
    ]);
    const idOf = (head: number, frames: number[]) =>
      frames.map((frame) => faceOn(video[frame], headsAt(frame)[head])?.id).find(Boolean);
    const [before, after] = [
      [0, 2, 4, 6, 8, 10],
      [70, 68, 66],
    ].map((frames) => [0, 1].map((head) => idOf(head, frames)));
    if (after.some((id, head) => id && id === before[1 - head])) counts['with ids swapped']++;
    else if (after.some((id, head) => id && before[head] && id !== before[head])) counts['with a new id']++;
    else if (after.includes(undefined)) counts['with a head lost at the end']++;
  }
  record('Crossings and half-second occlusions', counts);
}

async function comingAndGoing(): Promise<void> {
  const [found, dropped]: number[][] = [[], []];
  for (let trial = 0; trial < 60; trial++) {
    const head = await nextHead(between(52, 160));
    const [comes, goes] = [1 + (trial % 7), 24];
    const video = play(40, (frame) => (frame >= comes && frame < goes ? [head] : []));
    const wait = (from: number, to: number, there: boolean): number =>
      FRAME * [...video.slice(from, to).map((faces) => Boolean(faceOn(faces, head))), there].indexOf(there);
    found.push(wait(comes, goes, true));
    dropped.push(wait(goes, 40, false));
  }
  record('Heads that come and go (ms)', {
    'to report, mean': mean(found),
    'to report, 95th percentile': found.sort((a, b) => a - b)[56],
    'to drop, mean': mean(dropped),
    'to drop, longest': Math.max(...dropped),
  });
}

function deviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** The head's sideways tilt in the image. A rotation of the picture adds to it exactly, at any yaw. */
const tiltOf = ({ matrix }: TrackedFace): number => (Math.atan2(matrix[1], matrix[4]) * 180) / Math.PI;

async function steadiness(): Promise<void> {
  const [jitters, rawJitters, lags]: number[][] = [[], [], []];
  for (let trial = 0; trial < 30; trial++) {
    const head = await nextHead(140);
    const still = play(120, () => [head])
      .slice(30)
      .flatMap((faces) => faceOn(faces, head) ?? []);
    const jitterOf = (poses: TrackedFace['raw'][]): number =>
      mean((['yaw', 'pitch', 'roll'] as const).map((axis) => deviation(poses.map((pose) => pose[axis]))));
    jitters.push(jitterOf(still));
    rawJitters.push(jitterOf(still.map(({ raw }) => raw)));

    // From rest at 30° either way, at 3° a frame. Half the gap between the two passes is the lag, free of any bias.
    const turned = await Promise.all(Array.from({ length: 21 }, (_, step) => cutOut(head.row, 140, 3 * step - 30)));
    const [rising, falling] = [turned, turned.toReversed()].map((pictures) => {
      const video = play(36, (frame) => [{ ...head, picture: pictures[Math.max(frame - 15, 0)] }]);
      return mean(
        video
          .slice(20, 31)
          .flatMap((faces) => faceOn(faces, head) ?? [])
          .map(tiltOf),
      );
    });
    if (Number.isFinite(falling - rising)) lags.push(((falling - rising) / 2 / 90) * 1000);
  }
  record('Steadiness', {
    'jitter (°)': mean(jitters),
    'jitter of raw (°)': mean(rawJitters),
    'lag at 90°/s (ms)': mean(lags),
    'heads with a lag measured': lags.length,
  });
}

const PARTS = { clips, meetings, comingAndGoing, steadiness };
const chosen = process.argv.slice(3);
for (const [name, part] of Object.entries(PARTS)) if (chosen.length === 0 || chosen.includes(name)) await part();
