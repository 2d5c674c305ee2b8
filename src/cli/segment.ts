import { Command, Option } from 'commander';
import type { Box } from '../input/box.js';
import { saveDrawing } from '../node/draw-image.js';
import { DRAWING_SUFFIX, listPhotos } from '../node/list-photos.js';
import { saveMask } from '../node/mask-file.js';
import type { Pool } from '../node/pool.js';
import type { SegmentedFace } from '../segmentation/index.js';
import { mergeMasks } from '../segmentation/mask.js';
import { estimatePhotos, type Photo } from './batch.js';
import { parseBox, workersOption, wrongCall } from './flags.js';
import { addModelFlags, withPool, type MethodFlags } from './method.js';
import { outputPaths } from './output-paths.js';
import { addFormatFlags, printResults, resultOf, type FormatFlags, type Result } from './results.js';
import { say } from './terminal.js';

interface SegmentFlags extends Omit<MethodFlags, 'method'>, FormatFlags {
  out: string;
  box?: Box | 'whole';
  draw?: string;
}

async function segment(paths: string[], flags: SegmentFlags): Promise<void> {
  const { out, box, draw } = flags;
  if (flags.set?.masks === false) throw wrongCall('segment saves masks, so it cannot take masks=false.');
  const files = await listPhotos(paths, out);
  if (files.length === 0) say(`headpose: found no photos in ${paths.join(', ')}`);
  const masks = outputPaths(files, out, '.png');
  const drawings = draw === undefined ? undefined : outputPaths(files, draw, DRAWING_SUFFIX);

  async function finish({ file, image, faces }: Photo<SegmentedFace>): Promise<Result> {
    const own = faces.map(({ mask }) => mask);
    await saveMask(masks.get(file) as string, mergeMasks(image, own));
    if (drawings) await saveDrawing(drawings.get(file) as string, image, faces, { box: false });
    return resultOf(file, image, faces);
  }
  await withPool({ ...flags, method: 'segmentation' }, { photos: files.length, detects: !box, masks: true }, (pool) =>
    printResults(estimatePhotos(pool as Pool<SegmentedFace>, files, { box, finish }), flags),
  );
}

export function segmentCommand(): Command {
  const command = new Command('segment')
    .description("save a mask of each photo's skin, hair, eyes, nose and mouth, and print each face's yaw")
    .argument('<photos...>', 'files, or folders to search')
    .requiredOption('--out <dir>', 'gets <name>.png: a class index for each pixel, with a palette')
    .addOption(new Option('--box <x,y,w,h|whole>', 'the face in each photo; skips detection').argParser(parseBox));
  return addFormatFlags(addModelFlags(command))
    .option('--draw <dir>', `saves each photo with its masks laid over it, as <name>${DRAWING_SUFFIX}`)
    .addOption(workersOption())
    .action(segment);
}
