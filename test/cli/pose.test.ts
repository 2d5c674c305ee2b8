import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { createHeadPose } from 'headpose-forest';
import { readImage } from 'headpose-forest/node';
import sharp from 'sharp';
import { CLI, headpose } from '../support/cli';
import { ASTRONAUT, ASTRONAUT_BOX, FACES, HOPPER, HOPPER_BOX, ROOT, scratchFolder } from '../support/files';

const scratch = scratchFolder();
const headPose = await createHeadPose();

async function lineFor(file, options?) {
  const image = await readImage(file);
  const faces = headPose
    .estimate(image, options)
    .map(({ box, yaw, pitch, roll, confidence }) => ({ box, yaw, pitch, roll, confidence }));
  return { file, width: image.width, height: image.height, faces };
}

test('a folder gives one line and one drawing a photo; a bad file gives status 1, and the run goes on', async () => {
  cpSync(ASTRONAUT, scratch('album/a/face.jpg'));
  writeFileSync(scratch('album/a/half.jpg'), '\xff\xd8', 'latin1');
  writeFileSync(scratch('album/notes.txt'), 'stray');
  cpSync(HOPPER, scratch('album/b/face.jpg'));
  await sharp({ create: { width: 1, height: 1, channels: 3, background: 'grey' } }).toFile(scratch('album/dot.png'));
  const { lines, status, stderr } = headpose(['pose', scratch('album'), '--json', '--draw', scratch('drawn')]);
  expect(lines).toEqual([
    await lineFor(scratch('album/a/face.jpg')),
    { file: scratch('album/a/half.jpg'), error: expect.stringContaining('half.jpg'), code: 'IMAGE_UNREADABLE' },
    await lineFor(scratch('album/b/face.jpg')),
    { file: scratch('album/dot.png'), width: 1, height: 1, faces: [] },
  ]);
  expect([lines[2].faces.length, status, stderr]).toEqual([1, 1, expect.stringContaining('half.jpg')]);
  const drawings = readdirSync(scratch('drawn'), { recursive: true }).filter((name) => name.endsWith('.jpg'));
  expect(drawings.sort()).toEqual(['a/face.pose.jpg', 'b/face.pose.jpg', 'dot.pose.jpg']);
});

test('a table gives one line a row, in its order, and a bad box fails only its row', async () => {
  const rows = [
    [HOPPER, HOPPER_BOX],
    [ASTRONAUT, ASTRONAUT_BOX],
    [HOPPER, { ...HOPPER_BOX, x: 9000 }],
    [HOPPER, ASTRONAUT_BOX],
  ];
  const cells = rows.map(([file, box]) => [file, ...Object.values(box)].join());
  writeFileSync(scratch('rows.csv'), ['image,x,y,width,height', ...cells].join('\n'));
  const outside = { file: HOPPER, error: expect.stringMatching(/line 4: .* outside/), code: 'INVALID_BOX' };
  const expected = await Promise.all(
    rows.map(([file, box]) => (box.x > 600 ? outside : lineFor(file, { boxes: [box] }))),
  );
  expect(headpose(['pose', '--faces', scratch('rows.csv'), '--json']).lines).toEqual(expected);
});

test('in CSV, a name stays text and a negative number stays a number', () => {
  cpSync(HOPPER, scratch('=1+1,"a".jpg'));
  const { stdout, status } = headpose(['pose', '=1+1,"a".jpg', '--box=-5,0,500,600', '--csv'], { cwd: scratch() });
  expect(parse(stdout, { columns: true })).toEqual([
    expect.objectContaining({ image: `'=1+1,"a".jpg`, x: '-5', error: '' }),
  ]);
  expect(status).toBe(0);
});

test("a shipped model's name chooses its method, which leaves out the angles that it does not estimate", () => {
  const [{ faces }] = headpose([
    'pose',
    HOPPER,
    '--model',
    'patch-forest',
    '--set',
    'trees=2',
    '--box',
    'whole',
    '--json',
  ]).lines;
  const box = { x: 0, y: 0, width: 512, height: 600 };
  expect(faces).toEqual([{ box, yaw: expect.any(Number), confidence: expect.any(Number) }]);
});

test.each([
  [['pose'], /either photos or --faces/],
  [['pose', HOPPER, '--box', '1,2,3'], /Expected X,Y,W,H/],
  [['pose', HOPPER, '--shard', '0/2'], /from 1 to N/],
  [['pose', HOPPER, '--max-faces', '0'], /maxFaces must be/],
  [['pose', HOPPER, '--method', 'patch-forest', '--model', 'cascade'], /cannot use/],
  [['pose', HOPPER, '--workers', '2.5'], /whole number/],
  [['pose', HOPPER, '--set', 'method=patch-forest'], /Use --method/],
  [['posse'], /Did you mean pose/],
])('a wrong call exits with 2 and prints no result (%#)', (args, message) => {
  expect(headpose(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('a closed pipe ends the run quietly', async () => {
  const child = spawn(process.execPath, [CLI, 'pose', '--json', ...Array(500).fill(HOPPER)]);
  child.stdout.once('data', () => child.stdout.destroy());
  const [complaints, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([complaints.join(''), status]).toEqual(['', 0]);
});

test("inspect shows a model's kind and terms, and names a file that is none", () => {
  const [{ kind, terms }] = headpose(['inspect', 'cascade', '--json']).lines;
  expect([kind, terms]).toEqual(['cascade', expect.stringMatching(/non-commercial/i)]);
  expect(headpose(['inspect', 'cascades']).stderr).toMatch(/nor a shipped model \(cascade, detector, /);
  expect(headpose(['inspect', FACES], { cwd: ROOT })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/faces.csv is not a model/),
  });
});
