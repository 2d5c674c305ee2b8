import { copyFileSync } from 'node:fs';
import fc from 'fast-check';
import { geodesicError, renderReport, scorePose } from 'headpose-forest/evaluate';
import { parseHTML } from 'linkedom';
import { Euler, MathUtils, Quaternion } from 'three';
import { ASTRONAUT, ASTRONAUT_BOX, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const yaws = (...pairs) =>
  pairs.map(([truth, yaw, yawClass]) => ({ truth: { yaw: truth }, estimate: { yaw, yawClass } }));

test("yaw gets the papers' scores, with 15° itself counted as within", () => {
  const scores = scorePose(yaws([0, 7, 0], [30, 45, 30], [-90, -50, -90], [105, 90, 90]));
  expect(scores).toMatchObject({ count: 4, yaw: (7 + 15 + 40 + 15) / 4, yawWithin15: 0.75 });
  expect(scores).not.toHaveProperty('mean');
  expect(scores.rounded).toMatchObject({ meanError: (0 + 15 + 45 + 15) / 4, exact: 0.25, within15: 0.75 });
  expect(scores.winningClass).toMatchObject({ meanError: 15 / 4, exact: 0.75, within15: 1 });
  const { classes, confusion } = scores.rounded;
  const cells = confusion.flatMap((row, truth) =>
    row.flatMap((count, at) => (count ? [[classes[truth], classes[at]]] : [])),
  );
  expect(cells).toEqual([
    [-90, -45],
    [0, 0],
    [30, 45],
    [105, 90],
  ]);
  expect([6, 7, 15, 39, 40].map((error) => scores.cumulative.yaw[error])).toEqual([0, 0.25, 0.75, 0.75, 1]);
  expect(scores.byYaw).toEqual([
    { from: 0, to: 30, count: 2, yaw: 11 },
    { from: 60, to: 180, count: 2, yaw: 27.5 },
  ]);
});

test('three angles are averaged, each the short way round', () => {
  const sample = { truth: { yaw: 10, pitch: -5, roll: 179 }, estimate: { yaw: 13, pitch: 2, roll: -179 } };
  expect(scorePose([sample])).toMatchObject({ yaw: 3, pitch: 7, roll: 2, mean: 4 });
});

test("geodesic error is the angle between three.js's quaternions", () => {
  const angle = fc.integer({ min: -180, max: 180 });
  const pose = fc.record({ yaw: angle, pitch: angle, roll: angle });
  const turn = ({ yaw, pitch, roll }) =>
    new Quaternion().setFromEuler(new Euler(...[-pitch, -yaw, -roll].map(MathUtils.degToRad), 'XYZ'));
  const agrees = (a, b) => expect(geodesicError(a, b)).toBeCloseTo(MathUtils.radToDeg(turn(a).angleTo(turn(b))), 3);
  fc.assert(fc.property(pose, pose, agrees), { seed: 1 });
});

test('no samples, or a missing angle, is an error and not a score', () => {
  for (const samples of [[], yaws([undefined, 3]), yaws([3, NaN])]) expect(() => scorePose(samples)).toThrow(/finite/);
});

test('the report needs no other file, shows the worst case first, and keeps names as text', async () => {
  const markup = '<img src=x onerror=alert(1)>&amp;';
  copyFileSync(ASTRONAUT, scratch(`${markup}.jpg`));
  const [good, bad] = yaws([0, 1, 0], [0, 60, 60]);
  const samples = [
    { ...good, image: ASTRONAUT, box: { x: 500, y: -50, width: 60, height: 60 } },
    { ...bad, image: scratch(`${markup}.jpg`), box: ASTRONAUT_BOX },
  ];
  const { document } = parseHTML(await renderReport({ title: markup, samples }));
  const all = (selector) => [...document.querySelectorAll(selector)];
  expect(all('h1')[0].textContent).toBe(markup);
  expect(all('figcaption')[0].textContent).toBe(`${markup}.jpg\nlabel: yaw 0°\nestimate: yaw 60°`);
  expect(all('[src], [href]').map((node) => node.getAttribute('src').slice(0, 15))).toEqual(
    Array(4).fill('data:image/jpeg'),
  );
  expect([all('svg').length, all('script').length]).toEqual([3, 0]);
});
