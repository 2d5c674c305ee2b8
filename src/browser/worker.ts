// The tracker's side of worker-tracker.ts.
import type { HeadPoseOptions } from '../cascade/head-pose.js';
import type { Image } from '../input/image.js';
import { createTracker, type Tracker } from '../tracking/index.js';
import { replyWith } from '../worker-reply.js';

let tracker: Tracker;

const calls = {
  create: async (options: HeadPoseOptions) => void (tracker = await createTracker(options)),
  update: (image: Image, timestamp: number) => tracker.update(image, timestamp),
  recenter: () => tracker.recenter(),
  reset: () => tracker.reset(),
};

export type WorkerCalls = typeof calls;

// One call at a time, so that replies keep their order.
let last: Promise<unknown> = Promise.resolve();
self.onmessage = ({ data: [name, ...values] }: MessageEvent<[keyof WorkerCalls, ...unknown[]]>) => {
  const call = calls[name] as (...values: unknown[]) => unknown;
  last = last.then(async () => self.postMessage(await replyWith(() => call(...values))));
};
