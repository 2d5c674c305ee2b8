// Runs in a new process: times a library from its import to its first result, then works on to find its peak memory.
import { readFileSync } from 'node:fs';
import type { RgbImage } from '../adapters/adapter.js';
import { LIBRARIES } from '../adapters/index.js';

const [name, dataFolder, pixels, frames] = process.argv.slice(2);
const image: RgbImage = { data: readFileSync(pixels), width: 640, height: 480, format: 'rgb' };

async function load(): Promise<(frame: number) => unknown> {
  if (name === 'bare Node') return () => {};
  if (name === 'tracking') {
    const tracker = await (await import('headpose-forest/tracking')).createTracker();
    return (frame) => tracker.update(image, (frame * 1000) / 30);
  }
  const estimate = await LIBRARIES[name](dataFolder);
  return () => estimate(image);
}

const [start, before] = [performance.now(), process.cpuUsage()];
const handle = await load();
await handle(0);
const [wall, { user, system }] = [(performance.now() - start) / 1000, process.cpuUsage(before)];
for (let frame = 1; frame < Number(frames); frame++) await handle(frame);
console.log(JSON.stringify({ wall, cpu: (user + system) / 1e6, megabytes: process.resourceUsage().maxRSS / 1024 }));
