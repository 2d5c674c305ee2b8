import { mkdir, rm, rmdir, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Argument, Command } from 'commander';
import { TrainingError } from '../errors.js';
import { MODEL_KINDS, type ModelKind } from '../model/model.js';
import type { FaceRow } from '../node/face-row.js';
import { readFaceTable } from '../node/face-table.js';
import { listPhotos } from '../node/list-photos.js';
import { saveFile, writeFailed } from '../node/write-file.js';
import type { TrainingOptions } from '../train/types.js';
import { collect, parseNumber, setOption, workersOption, wrongCall, type Settings } from './flags.js';
import { modelPath } from './method.js';
import { refuseOverwriting } from './output-paths.js';
import { createProgress, say } from './terminal.js';

interface Table {
  path: string;
  root?: string;
}

interface TrainFlags {
  out: string;
  negatives?: string[];
  base?: string;
  seed?: number;
  workers?: number;
  set?: Settings;
  data?: string;
  terms?: string;
}

type Train = (faces: FaceRow[], options: TrainingOptions<object>) => Promise<Uint8Array>;

const TRAINERS = {
  cascade: 'trainCascade',
  detector: 'trainDetector',
  'patch-forest': 'trainPatchForest',
  segmentation: 'trainSegmentation',
} as const;

/** The options that only the cascade and the detector take. */
async function extraOptions(kind: ModelKind, { negatives, base }: TrainFlags): Promise<object> {
  if (negatives === undefined && base === undefined) return {};
  if (kind !== 'cascade' && kind !== 'detector') throw wrongCall(`${kind} takes neither --negatives nor --base.`);
  const photos = negatives && (await listPhotos(negatives));
  if (photos?.length === 0)
    throw new TrainingError('INVALID_TRAINING_DATA', `${negatives?.join(', ')} holds no photos.`);
  return { negatives: photos, base: base && modelPath(base) };
}

/** Making the checkpoint's folder proves, before the long wait, that the model can be written beside it. */
async function prepareOutput(out: string, inputs: string[]): Promise<string> {
  refuseOverwriting([out], inputs);
  const isFolder = /[\\/]$/.test(out) || (await stat(out).catch(() => undefined))?.isDirectory();
  if (isFolder) throw wrongCall(`--out must name a file, and ${out} is a folder.`);
  const checkpoint = `${out}.checkpoint`;
  const made = await mkdir(checkpoint, { recursive: true }).catch((cause: unknown) => {
    throw writeFailed(out, cause);
  });
  if (made === undefined) say(`resuming from the steps in ${checkpoint} that match this run`);
  return checkpoint;
}

async function train(kind: ModelKind, tables: Table[], flags: TrainFlags): Promise<void> {
  const { out, seed, workers, set: settings, terms } = flags;
  const extras = await extraOptions(kind, flags);
  const faces = (await Promise.all(tables.map(({ path, root }) => readFaceTable(path, { root })))).flat();
  const paths = tables.map(({ path }) => path);
  const data = flags.data ?? `${faces.length} faces from ${paths.map((path) => basename(path)).join(', ')}`;
  const checkpoint = await prepareOutput(out, [...paths, ...new Set(faces.map(({ image }) => image))]);
  const progress = createProgress({ alone: true, logged: true });
  const trainer: Train = (await import('../train/index.js'))[TRAINERS[kind]];
  try {
    const model = await trainer(faces, {
      ...{ seed, workers, settings, checkpoint, data, terms, ...extras },
      onProgress: ({ step, done, total }) => progress.show(step, done, total),
      onReport: say,
    });
    await saveFile(out, model);
    await rm(checkpoint, { recursive: true, force: true });
    say(`saved ${out}, ${model.length} bytes`);
  } finally {
    progress.stop();
    // Fails, as it should, when there are steps to resume from.
    await rmdir(checkpoint).catch(() => {});
  }
}

export function trainCommand(): Command {
  const tables: Table[] = [];
  let sharedRoot: string | undefined;
  const addTable = (path: string): number => tables.push({ path, root: sharedRoot });
  const setRoot = (root: string): string =>
    tables.length > 0 ? (tables[tables.length - 1].root = root) : (sharedRoot = root);
  return new Command('train')
    .description('train a model; a run that was stopped resumes from <model>.checkpoint')
    .addArgument(new Argument('<kind>').choices(MODEL_KINDS))
    .requiredOption('--faces <table>', 'a face table; repeatable', addTable)
    .option('--root <dir>', "where the last table's paths start, or every table's if it comes first", setRoot)
    .requiredOption('--out <model>', 'the file to write')
    .option('--negatives <dir>', 'photos without faces (cascade, detector); repeatable', collect)
    .option('--base <file|name>', 'cascade: the model to add stages to; detector: the cascade that labels bare boxes')
    .option('--seed <n>', 'one seed gives one model, at any worker count (default: 1)', parseNumber)
    .addOption(workersOption())
    .addOption(setOption("one of the trainer's settings"))
    .option('--data <text>', 'what the model is trained on, for its metadata')
    .option('--terms <text>', 'the terms that its weights inherit, for its metadata')
    .action((kind: ModelKind, flags: TrainFlags) => train(kind, tables, flags));
}
