import fc from 'fast-check';
import { checksumOf, decodeModel, encodeModel, FORMAT_VERSION, loadModel } from '../../dist/model/file.js';

const metadata = { settings: { trees: 3 }, data: 'généré', terms: 'none' };
const file = encodeModel({ kind: 'cascade', metadata, arrays: { a: Int8Array.of(-1, 2), b: Float32Array.of(0.5) } });
const failure = (code, message = /./) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test('a model comes back as it was written, from any offset in a buffer', () => {
  const arrays = fc.record({ a: fc.int8Array(), b: fc.uint16Array(), c: fc.float32Array({ noNaN: true }) });
  fc.assert(
    fc.property(arrays, fc.nat(7), (given, offset) => {
      const bytes = encodeModel({ kind: 'detector', metadata, arrays: given });
      const model = decodeModel(Uint8Array.from([...Array(offset).fill(0), ...bytes]).subarray(offset));
      expect([model.kind, model.metadata]).toEqual(['detector', metadata]);
      for (const [name, array] of Object.entries(given)) expect([...model.arrays[name]]).toEqual([...array]);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('every cut and every changed byte is refused', () => {
  const refusal = expect.objectContaining({ name: 'ModelError' });
  for (let at = 0; at < file.length; at++) {
    expect(() => decodeModel(file.subarray(0, at))).toThrow(refusal);
    expect(() => decodeModel(file.with(at, file[at] ^ 16))).toThrow(refusal);
  }
});

test('the error names the cause: a web page, half a file, a later release, another kind', async () => {
  const later = new Uint32Array(file.slice().buffer);
  later[1] = FORMAT_VERSION + 1;
  later[3] = checksumOf(later);
  const page = new TextEncoder().encode('<!DOCTYPE html><html></html>');
  expect(() => decodeModel(page, 'cascade.hpf')).toThrow(failure('NOT_A_MODEL', /cascade\.hpf.*<!DOCTYPE/));
  expect(() => decodeModel(file.subarray(0, 100))).toThrow(failure('MODEL_CORRUPT', /cut off/));
  expect(() => decodeModel(new Uint8Array(later.buffer))).toThrow(failure('MODEL_TOO_NEW', /Upgrade/));
  await expect(loadModel(file, 'detector')).rejects.toEqual(failure('WRONG_MODEL_KIND', /is a cascade model/));
});
