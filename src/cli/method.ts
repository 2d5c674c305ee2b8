// From the flags that choose a method and its models to the library's options.
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Option, type Command } from 'commander';
import { EngineError } from '../errors.js';
import type { EstimatorOptions } from '../estimator/load.js';
import { loadModel } from '../model/file.js';
import type { ModelKind } from '../model/model.js';
import { METHODS, type FaceOf, type Method } from '../node/methods.js';
import { createPool, type Pool, type PoolOptions } from '../node/pool.js';
import { collect, parseNumber, setOption, wrongCall, type Settings } from './flags.js';

export interface MethodFlags {
  method?: Method;
  model?: string[];
  quality?: string;
  minFaceSize?: number;
  maxFaces?: number;
  minConfidence?: number;
  set?: Settings;
  workers?: number;
}

export function methodOption(): Option {
  const description = 'how to estimate the pose (default: that of --model, or cascade)';
  return new Option('--method <name>', description).choices(Object.keys(METHODS));
}

export function qualityOption(): Option {
  const description = "the cascade's trade of time for accuracy (default: balanced)";
  return new Option('--quality <level>', description).choices(['fast', 'balanced', 'best']);
}

export function addModelFlags(command: Command): Command {
  return command
    .option('--model <file|name>', 'replaces the default model of its kind; repeatable', collect)
    .option('--min-face-size <pixels>', 'the smallest face to find (default: a tenth of the shorter side)', parseNumber)
    .option('--max-faces <n>', 'keeps only the surest faces', parseNumber)
    .option('--min-confidence <0..1>', 'drops less sure detections', parseNumber)
    .addOption(setOption("another of the method's options"));
}

const SHIPPED = fileURLToPath(new URL('../../models/', import.meta.url));
/** The options that have flags of their own, which `--set` would clash with. */
const FLAG_OF_OPTION = { method: '--method', models: '--model', workers: '--workers' };

/** A file, or else the name of a shipped model. */
export function modelPath(name: string): string {
  if (existsSync(name) || !/^[\w-]+$/.test(name)) return name;
  const names = readdirSync(SHIPPED).flatMap((file) => /^(.*)\.hpf$/.exec(file)?.[1] ?? []);
  if (names.includes(name)) return join(SHIPPED, `${name}.hpf`);
  throw new EngineError('LOAD_FAILED', `${name} is neither a file nor a shipped model (${names.join(', ')}).`);
}

async function modelsByKind(names: string[]): Promise<Partial<Record<ModelKind, string>>> {
  const models: Partial<Record<ModelKind, string>> = {};
  for (const path of names.map(modelPath)) {
    const { kind } = await loadModel(path);
    if (models[kind]) throw wrongCall(`${models[kind]} and ${path} are both ${kind} models. Give one.`);
    models[kind] = path;
  }
  return models;
}

/** `detects` is false when every face comes with a box. */
export async function chooseMethod(flags: MethodFlags, detects: boolean): Promise<[Method, EstimatorOptions]> {
  const clash = Object.entries(FLAG_OF_OPTION).find(([option]) => flags.set?.[option] !== undefined);
  if (clash) throw wrongCall(`--set takes no ${clash[0]}. Use ${clash[1]}.`);
  const { detector, ...poseModels } = await modelsByKind(flags.model ?? []);
  const kinds = Object.keys(poseModels) as Method[];
  const method = flags.method ?? kinds.at(0) ?? 'cascade';
  const unused = kinds.find((kind) => kind !== method);
  if (unused) throw wrongCall(`${poseModels[unused]} is a ${unused} model, which the ${method} method cannot use.`);
  const { quality, minFaceSize, maxFaces, minConfidence } = flags;
  const given = Object.entries({ quality, minFaceSize, maxFaces, minConfidence }).filter(([, is]) => is !== undefined);
  const models = { pose: poseModels[method], detector: detects ? detector : (false as const) };
  return [method, { ...flags.set, ...Object.fromEntries(given), models }];
}

/** Runs `work` on a pool with no more workers than there are photos. */
export async function withPool<Name extends Method, Result>(
  flags: MethodFlags & { method?: Name },
  { photos, detects, masks = false }: { photos: number; detects: boolean; masks?: boolean },
  work: (pool: Pool<FaceOf<Name>>, method: Method) => Promise<Result>,
): Promise<Result> {
  const [method, options] = await chooseMethod(flags, detects);
  const workers = Math.min(flags.workers ?? availableParallelism(), Math.max(photos, 1));
  const pool = await createPool({
    ...(method === 'segmentation' && { masks }),
    ...options,
    method,
    workers,
  } as PoolOptions<Name>);
  try {
    return await work(pool, method);
  } finally {
    await pool.close();
  }
}
