import { geodesicError } from '../../dist/evaluate/index.js';
import { createTracker } from '../../dist/tracking/index.js';
import { likeness } from '../../dist/wasm/tracking.js';
import { ASTRONAUT, ASTRONAUT_BOX, HOPPER, HOPPER_BOX } from '../support/files';
import { loadCore, noisePlane } from '../support/kernels';
import { cutOut, drawScene, faceOn, plainBackdrop } from '../support/scenes';

const ASTRONAUT_ROW = { image: ASTRONAUT, box: ASTRONAUT_BOX };
const [astronaut, hopper] = [await cutOut(ASTRONAUT_ROW, 80), await cutOut({ image: HOPPER, box: HOPPER_BOX }, 72)];
const backdrop = plainBackdrop(400, 300);
const FRONTAL = { yaw: 0, pitch: 0, roll: 0 };
const tracker = await createTracker();
let clock = 0;
beforeEach(() => tracker.reset());

const show = (things, on = backdrop) => tracker.update(drawScene(on, things), (clock += 1000 / 30));
const play = (frames, thingsAt) => Array.from({ length: frames }, (_, frame) => show(thingsAt(frame)));
const idsOf = (faces) => faces.map(({ id }) => id);
const centred = (picture) => [{ picture, x: 200, y: 150 }];

test.each([0, 1])('ids survive a crossing, with head %i behind', (behind) => {
  const headsAt = (frame) => [
    { picture: astronaut, x: 70 + 5 * frame, y: 150 },
    { picture: hopper, x: 330 - 5 * frame, y: 155 },
  ];
  const video = play(53, (frame) => (behind ? headsAt(frame).reverse() : headsAt(frame)));
  const [before, after] = [0, 52].map((frame) => headsAt(frame).map((head) => faceOn(video[frame], head).id));
  expect(after).toEqual(before);
  expect(new Set(video.flatMap(idsOf)).size).toBe(2);
});

test('a head is dropped when it goes, keeps its id over half a second, and gets a new one after three', () => {
  const there = (frame) => frame < 10 || (frame >= 25 && frame < 40) || frame >= 130;
  const video = play(140, (frame) => (there(frame) ? centred(astronaut) : [])).map(idsOf);
  expect([9, 12, 24, 30, 42, 139].map((frame) => video[frame])).toEqual([[1], [], [], [1], [], [2]]);
});

test('a new head is reported within 200 ms, whenever it comes', () => {
  for (let wait = 1; wait <= 6; wait++) {
    tracker.reset();
    play(wait, () => []);
    expect(idsOf(play(6, () => centred(hopper))[5])).toEqual([1]);
  }
});

test('on a slow machine, a head that jumps from frame to frame is in every one', () => {
  for (const gap of [200, 450, 1000]) {
    for (let frame = 0; frame < 40; frame++) {
      const head = { picture: astronaut, x: 200 + 45 * Math.sin(2.1 * frame), y: 150 };
      expect(tracker.update(drawScene(backdrop, [head]), (clock += gap))).toHaveLength(1);
    }
  }
});

test('smoothing steadies a still head under noise, and raw values stay available', () => {
  const still = drawScene(backdrop, centred(astronaut));
  const faces = Array.from({ length: 60 }, (_, frame) => {
    const noise = noisePlane(400, 300, frame + 1, 0, 8).data;
    const data = still.data.map((value, at) => Math.min(value + noise[at], 255));
    return tracker.update({ ...still, data }, (frame * 1000) / 30)[0];
  }).slice(20);
  const travel = (poses) => poses.slice(1).reduce((sum, pose, at) => sum + geodesicError(pose, poses[at]), 0) / 39;
  expect(travel(faces)).toBeLessThan(0.15);
  expect(travel(faces.map(({ raw }) => raw))).toBeGreaterThan(3 * travel(faces));
});

test('smoothing keeps up with a roll of 90° a second', async () => {
  const turned = await Promise.all(Array.from({ length: 14 }, (_, step) => cutOut(ASTRONAUT_ROW, 80, 3 * step)));
  const [[first]] = play(10, () => centred(turned[0])).slice(-1);
  const [[last]] = play(14, (frame) => centred(turned[frame])).slice(-1);
  expect(Math.abs(last.roll - first.roll - 39)).toBeLessThan(4.5);
});

test('recenter() waits for a head and makes it straight ahead, until reset()', async () => {
  const tilted = centred(await cutOut(ASTRONAUT_ROW, 80, 25));
  tracker.recenter();
  expect(geodesicError(show(tilted)[0], FRONTAL)).toBeLessThan(1e-3);
  expect(play(20, () => centred(astronaut))[19][0].roll).toBeCloseTo(-25, -1);
  tracker.reset();
  expect(show(tilted)[0].roll).toBeGreaterThan(20);
});

test('a change of resolution keeps the id, and a change of shape finds the head anew', async () => {
  show(centred(astronaut));
  const large = { picture: await cutOut(ASTRONAUT_ROW, 160), x: 400, y: 300 };
  expect(faceOn(show([large], plainBackdrop(800, 600)), large).id).toBe(1);
  const upright = { picture: astronaut, x: 100, y: 320 };
  expect(show([upright], plainBackdrop(300, 400))).toHaveLength(1);
});

test('a bad frame or timestamp is refused, and loses no head', () => {
  show(centred(astronaut));
  expect(() => tracker.update(backdrop, NaN)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
  expect(() => tracker.update({ ...backdrop, width: 9 }, 0)).toThrow(
    expect.objectContaining({ code: 'INVALID_IMAGE' }),
  );
  expect(idsOf(show(centred(astronaut)))).toEqual([1]);
});

test('likeness is the correlation of two thumbnails', async () => {
  const first = noisePlane(16, 16, 1).data;
  const second = noisePlane(16, 16, 2e9).data.map((value, at) => (value + first[at]) >> 1);
  const sum = (term) => first.reduce((total, _, at) => total + term(at), 0);
  const covariance = (a, b) => sum((at) => a[at] * b[at]) - (sum((at) => a[at]) * sum((at) => b[at])) / 256;
  const expected = covariance(first, second) / Math.sqrt(covariance(first, first) * covariance(second, second));
  expect(likeness(await loadCore(), first, second)).toBeCloseTo(expected, 6);
});
