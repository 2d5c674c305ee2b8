import { Command, Option } from 'commander';
import type { Box } from '../input/box.js';
import { saveDrawing } from '../node/draw-image.js';
import { readFaceTable } from '../node/face-table.js';
import { DRAWING_SUFFIX, listPhotos } from '../node/list-photos.js';
import { estimatePhotos, estimateRows, type Photo } from './batch.js';
import { parseBox, parseShard, workersOption, wrongCall, type Shard } from './flags.js';
import { addModelFlags, methodOption, qualityOption, withPool, type MethodFlags } from './method.js';
import { outputPaths } from './output-paths.js';
import { addFormatFlags, printResults, resultOf, type FormatFlags, type PrintedFace, type Result } from './results.js';
import { say } from './terminal.js';

interface PoseFlags extends MethodFlags, FormatFlags {
  faces?: string;
  root?: string;
  box?: Box | 'whole';
  draw?: string;
  cube?: boolean;
  shard?: Shard;
}

/** Places are chosen over the whole batch, so that shards agree on them. */
function drawer(files: string[], { draw, cube }: PoseFlags): (photo: Photo<PrintedFace>) => Promise<void> {
  const places = draw === undefined ? undefined : outputPaths(files, draw, DRAWING_SUFFIX);
  return async ({ file, image, faces }) => {
    if (places) await saveDrawing(places.get(file) as string, image, faces, { cube, box: !cube });
  };
}

async function poseOfPhotos(paths: string[], flags: PoseFlags): Promise<void> {
  const all = await listPhotos(paths);
  if (all.length === 0) say(`headpose: found no photos in ${paths.join(', ')}`);
  const files = flags.shard?.(all) ?? all;
  const draw = drawer(all, flags);
  const finish = async (photo: Photo<PrintedFace>): Promise<Result> => {
    await draw(photo);
    return resultOf(photo.file, photo.image, photo.faces);
  };
  await withPool(flags, { photos: files.length, detects: !flags.box, masks: flags.draw !== undefined }, (pool) =>
    printResults(estimatePhotos(pool, files, { box: flags.box, finish }), flags),
  );
}

async function poseOfRows(table: string, flags: PoseFlags): Promise<void> {
  const all = await readFaceTable(table, { root: flags.root });
  const rows = flags.shard?.(all) ?? all;
  const draw = drawer([...new Set(all.map(({ image }) => image))], flags);
  const finish = async (photo: Photo<PrintedFace>): Promise<Result[]> => {
    await draw(photo);
    return photo.faces.map((face) => resultOf(photo.file, photo.image, [face]));
  };
  await withPool(flags, { photos: rows.length, detects: false, masks: flags.draw !== undefined }, (pool) =>
    printResults(estimateRows(pool, rows, { finish }), flags),
  );
}

function pose(paths: string[], flags: PoseFlags): Promise<void> {
  if ((flags.faces === undefined) === (paths.length === 0)) throw wrongCall('give either photos or --faces TABLE.');
  if (flags.root !== undefined && flags.faces === undefined) throw wrongCall('--root goes with --faces.');
  if (flags.cube && flags.draw === undefined) throw wrongCall('--cube goes with --draw.');
  return flags.faces === undefined ? poseOfPhotos(paths, flags) : poseOfRows(flags.faces, flags);
}

export function poseCommand(): Command {
  const command = new Command('pose')
    .description('estimate the pose of each face in photos')
    .argument('[photos...]', 'files, or folders to search')
    .option('--faces <table>', 'one result for each row of a face table, from its box')
    .option('--root <dir>', "where the table's paths start (default: its folder)")
    .addOption(
      new Option('--box <x,y,w,h|whole>', 'the face in each photo; skips detection')
        .argParser(parseBox)
        .conflicts('faces'),
    )
    .addOption(methodOption())
    .addOption(qualityOption());
  return addFormatFlags(addModelFlags(command))
    .option('--draw <dir>', `saves each photo with its poses drawn, as <name>${DRAWING_SUFFIX}`)
    .option('--cube', 'draws a cube in place of the box')
    .option('--shard <i/n>', 'does only part I of N, counted from 1', parseShard)
    .addOption(workersOption())
    .action(pose);
}
