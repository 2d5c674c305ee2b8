import { basename } from 'node:path';
import { Command } from 'commander';
import { TableError } from '../errors.js';
import { scorePose } from '../evaluate/pose.js';
import type { LocatedSample } from '../evaluate/report.js';
import { formatSummary, summarizePose } from '../evaluate/summary.js';
import type { FaceRow } from '../node/face-row.js';
import { readFaceTable } from '../node/face-table.js';
import type { FaceOf, Method } from '../node/methods.js';
import { saveFile } from '../node/write-file.js';
import { estimateRows } from './batch.js';
import { workersOption } from './flags.js';
import { addModelFlags, methodOption, qualityOption, withPool, type MethodFlags } from './method.js';
import { refuseOverwriting } from './output-paths.js';
import { print, reportError } from './terminal.js';

interface EvalFlags extends MethodFlags {
  faces: string;
  root?: string;
  report?: string;
  json?: boolean;
}

function sampleOf({ image, box, yaw, pitch, roll }: FaceRow, face: FaceOf<Method>): LocatedSample {
  const estimate: LocatedSample['estimate'] = face;
  return {
    image,
    box,
    truth: { yaw: yaw as number, pitch, roll },
    estimate: { yaw: estimate.yaw, pitch: estimate.pitch, roll: estimate.roll, yawClass: estimate.yawClass },
  };
}

async function evaluate(flags: EvalFlags): Promise<void> {
  const all = await readFaceTable(flags.faces, { root: flags.root });
  const rows = all.filter(({ yaw }) => yaw !== undefined);
  if (rows.length === 0) throw new TableError('INVALID_TABLE', `${flags.faces}: no row has a yaw to score against.`);
  if (flags.report) refuseOverwriting([flags.report], [flags.faces]);
  const samples: LocatedSample[] = [];
  const method = await withPool(flags, { photos: rows.length, detects: false }, async (pool, name) => {
    const results = estimateRows(pool, rows, {
      silent: true,
      finish: ({ faces }, own) => faces.map((face, index) => sampleOf(own[index], face)),
    });
    for await (const result of results) {
      if ('error' in result) reportError(result.error);
      else samples.push(result);
    }
    return name;
  });
  const pose = scorePose(samples);
  await print(flags.json ? `${JSON.stringify({ method, pose })}\n` : summarizePose(pose).map(formatSummary).join('\n'));
  if (flags.report === undefined) return;
  const { renderReport } = await import('../evaluate/report.js');
  await saveFile(flags.report, await renderReport({ title: `${method} on ${basename(flags.faces)}`, samples }));
}

export function evalCommand(): Command {
  const command = new Command('eval')
    .description('score a method against the labels in a face table')
    .requiredOption('--faces <table>', 'the labelled faces')
    .option('--root <dir>', "where the table's paths start (default: its folder)")
    .addOption(methodOption())
    .addOption(qualityOption());
  return addModelFlags(command)
    .option('--report <file.html>', 'saves one page with tables, plots and the worst cases')
    .option('--json', 'prints every score as JSON')
    .addOption(workersOption())
    .action(evaluate);
}
