import type { Estimate } from './adapter.js';

/** Each library's loader. Nothing is imported until one is called, so that a new process can time the import too. */
export const LIBRARIES: Record<string, (dataFolder: string) => Promise<Estimate>> = {
  'headpose-forest': async () => (await (await import('headpose-forest')).createHeadPose()).estimate,
  Human: async () => (await import('./human.js')).create(),
  'face-api': async () => (await import('./face-api.js')).create(),
  'YuNet at 1/2 size + FSA-Net': async (folder) => (await import('./onnx.js')).create(folder, 2),
  'YuNet at 1/4 size + FSA-Net': async (folder) => (await import('./onnx.js')).create(folder, 4),
};
