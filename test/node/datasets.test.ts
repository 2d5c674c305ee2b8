import { deflateSync } from 'node:zlib';
import { readAflw2000, readPointing04, readWider, saveFile } from 'headpose-forest/node';
import { scratchFolder } from '../support/files';

const scratch = scratchFolder();

test("Pointing'04 has tilt before pan, and a box about its centre", async () => {
  const name = 'pointing/Personne03/personne03107-60+15';
  await saveFile(scratch(`${name}.jpg`), '');
  await saveFile(scratch('pointing/Front/personne03146+0+0.jpg'), '');
  await expect(readPointing04(scratch('pointing'))).rejects.toThrow(/-60\+15.txt could not be read/);
  await saveFile(scratch(`${name}.txt`), 'personne03107-60+15.jpg\r\n\r\nFace\r\n100\r\n80\r\n40\r\n50\r\n');
  const box = { x: 80, y: 55, width: 40, height: 50 };
  expect(await readPointing04(scratch('pointing'))).toEqual([
    { image: scratch(`${name}.jpg`), box, yaw: 15, pitch: -60, subject: 'person03' },
  ]);
});

function matFile(matrices) {
  const tagged = (type, content) => Buffer.concat([Buffer.from(Uint32Array.of(type, content.length).buffer), content]);
  const padded = (type, content) => Buffer.concat([tagged(type, content), Buffer.alloc(-content.length & 7)]);
  const bytesOf = (array) => Buffer.from(array.buffer);
  const variables = Object.entries(matrices).map(([name, values]) => {
    const shape = [padded(6, bytesOf(Uint32Array.of(7, 0))), padded(5, bytesOf(Int32Array.of(1, values.length)))];
    const parts = [...shape, padded(1, Buffer.from(name)), padded(7, bytesOf(Float32Array.from(values)))];
    return tagged(15, deflateSync(tagged(14, Buffer.concat(parts))));
  });
  return Buffer.concat([Buffer.from(`${'MATLAB 5.0 MAT-file'.padEnd(124)}\0\x01IM`), ...variables]);
}

test('AFLW2000 has pitch first, in radians, and loses the faces beyond 99°', async () => {
  const pt3d_68 = [10, 20, -500, 40, 70, 500, 25, 30, 0];
  await saveFile(scratch('aflw/image00002.mat'), matFile({ pt3d_68, Pose_Para: [Math.PI / 18, -Math.PI / 4, 0, 200] }));
  await saveFile(scratch('aflw/image00004.mat'), matFile({ pt3d_68, Pose_Para: [0, 0, 2, 200] }));
  const box = { x: 10, y: 20, width: 30, height: 50 };
  expect(await readAflw2000(scratch('aflw'))).toEqual([
    { image: scratch('aflw/image00002.jpg'), box, yaw: -45, pitch: 10, roll: 0 },
  ]);
  await saveFile(scratch('aflw/image00006.mat'), matFile({ pt3d_68 }).subarray(0, 150));
  await expect(readAflw2000(scratch('aflw'))).rejects.toThrow(/image00006.mat could not be read: it is cut off/);
});

test('WIDER FACE loses empty boxes, and says which photos are missing', async () => {
  const lines = [
    '0--A/none.jpg',
    0,
    '0 0 0 0 0 0 0 0 0 0 ',
    '0--A/a.jpg',
    2,
    '1 2 3 4 0 0 0 0 0 0 ',
    '5 5 0 9 0 0 0 1 0 0 ',
  ];
  const list = [...lines, '1--B/absent.jpg', 1, '1 2 3 4 0 0 0 0 0 0 ', ''].join('\n');
  await saveFile(scratch('wider/wider_face_split/wider_face_val_bbx_gt.txt'), list);
  const image = scratch('wider/WIDER_val/images/0--A/a.jpg');
  await saveFile(image, '');
  const reports = [];
  const rows = await readWider(scratch('wider'), { split: 'val', onReport: (line) => reports.push(line) });
  expect(rows).toEqual([{ image, box: { x: 1, y: 2, width: 3, height: 4 } }]);
  expect(reports).toEqual([expect.stringContaining('left out 1 labelled photos')]);
  await expect(readWider(scratch('wider'))).rejects.toMatchObject({ code: 'INVALID_DATASET' });
});
