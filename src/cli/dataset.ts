import { dirname, relative, sep } from 'node:path';
import { Argument, Command } from 'commander';
import { DATASETS } from '../node/datasets/index.js';
import { formatFaceTable } from '../node/format-table.js';
import { saveFile } from '../node/write-file.js';
import { wrongCall } from './flags.js';
import { print, say } from './terminal.js';

type Dataset = keyof typeof DATASETS;

const WITHOUT_SPLITS: Dataset[] = ['pointing04', 'aflw2000'];

async function dataset(name: Dataset, folder: string, { split, out }: { split?: string; out?: string }): Promise<void> {
  if (split !== undefined && WITHOUT_SPLITS.includes(name)) throw wrongCall(`${name} has no splits.`);
  const rows = await DATASETS[name](folder, { split, onReport: say });
  if (out === undefined) await print(formatFaceTable(rows));
  else
    await saveFile(
      out,
      formatFaceTable(rows, (path) => relative(dirname(out), path).replaceAll(sep, '/')),
    );
  say(`${rows.length} faces`);
}

export function datasetCommand(): Command {
  return new Command('dataset')
    .description('print a face table for a public data set, unpacked as it is distributed')
    .addArgument(new Argument('<name>').choices(Object.keys(DATASETS)))
    .argument('<dir>', 'the folder that holds it')
    .option('--split <name>', 'wider: train (default) or val; fasseg, celebamask: train (default) or test')
    .option('--out <table>', 'saves the table, with paths that start from its folder')
    .action(dataset);
}
