import { loadCore } from '../support/kernels';

test('scratch memory is freed whether or not the work throws', async () => {
  const engine = await loadCore();
  const mark = engine.kernels.arenaMark();
  engine.scratch(() => engine.allocate(1000));
  expect(() => engine.scratch(() => [engine.allocate(1000), engine.allocate(2 ** 32 - 1)])).toThrow(
    expect.objectContaining({ code: 'OUT_OF_MEMORY' }),
  );
  expect(engine.kernels.arenaMark()).toBe(mark);
});

test('after an outsized job the memory shrinks, and what was kept is still there', async () => {
  const engine = await loadCore();
  const kept = engine.write(Uint32Array.of(1, 2, 3));
  const [mark, size] = [engine.kernels.arenaMark(), engine.bytes.length];
  engine.scratch(() => engine.allocate(100 * 2 ** 20));
  expect(engine.bytes.length).toBe(size);
  expect(engine.kernels.arenaMark()).toBe(mark);
  expect([...engine.read('u32', kept, 3)]).toEqual([1, 2, 3]);
});
