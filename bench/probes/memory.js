// Runs one task in a new process, after a small photo, and prints its time and what it did to the memory.
import { setTimeout } from 'node:timers/promises';
import { createHeadPose } from 'headpose-forest';
import { readFaceTable, readImage } from 'headpose-forest/node';

const [task, file] = process.argv.slice(2);
const headPose = await createHeadPose();
const small = new URL('../../fixtures/astronaut.jpg', import.meta.url);
const TASKS = {
  photo: async (source) => `${headPose.estimate(await readImage(source)).length} faces`,
  table: async (source) => `${(await readFaceTable(source)).length} rows`,
  model: async (source) => void (await createHeadPose({ models: { pose: source } })),
};

async function settledMegabytes() {
  for (let photo = 0; photo < 20; photo++) await TASKS.photo(small);
  for (let pass = 0; pass < 3; pass++) await setTimeout(50, globalThis.gc());
  return process.memoryUsage.rss() / 2 ** 20;
}

const before = await settledMegabytes();
const start = performance.now();
const outcome = await TASKS[task](file).catch(({ code }) => code);
const facts = {
  outcome,
  'time (ms)': performance.now() - start,
  'before (MB)': before,
  'peak (MB)': process.resourceUsage().maxRSS / 1024,
  'after (MB)': await settledMegabytes(),
};
console.log(JSON.stringify(facts));
