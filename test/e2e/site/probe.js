// Runs every method on the same pixels, in any engine, and returns text that differs if any bit does.

function exactly(_, value) {
  if (Object.is(value, -0)) return '-0';
  if (!ArrayBuffer.isView(value)) return value;
  const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return `${bytes.length} bytes, FNV ${bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261)}`;
}

export async function probe({ createHeadPose, createPatchForest, createSegmenter, createTracker }, data) {
  const image = { data, width: 512, height: 512, format: 'rgb' };
  const results = {};
  for (const quality of ['fast', 'balanced', 'best']) {
    results[quality] = (await createHeadPose({ quality })).estimate(image);
  }
  results.patchForest = (await createPatchForest()).estimate(image);
  results.segmentation = (await createSegmenter()).estimate(image);
  const tracker = await createTracker();
  for (let frame = 0; frame < 20; frame++) {
    if (frame === 10) tracker.recenter();
    const panned = { ...image, data: data.subarray(9 * frame), width: 440, stride: 3 * 512 };
    results[`frame ${frame}`] = tracker.update(panned, (frame * 1000) / 30);
  }
  return JSON.stringify(results, exactly, 1);
}
