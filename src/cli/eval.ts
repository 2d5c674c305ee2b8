import { basename } from 'node:path';
import { Command } from 'commander';
import { TableError } from '../errors.js';
import { scorePose } from '../evaluate/pose.js';
import type { LocatedSample } from '../evaluate/report.js';
import { formatSummary, summarizePose } from '../evaluate/summary.js';
import type { FaceRow } from '../node/face-row.js';
import { readFaceTable } from '../node/face-table.js';
import type { FaceOf, Method } from '../node/methods.js';
import type { Pool } from '../node/pool.js';
import { saveFile } from '../node/write-file.js';
import { estimateRows } from './batch.js';
import { findRows, summarizeFinding } from './eval-detection.js';
import { workersOption } from './flags.js';
import { addModelFlags, methodOption, qualityOption, withPool, type MethodFlags } from './method.js';
import { refuseOverwriting } from './output-paths.js';
import { print, reportError } from './terminal.js';

interface EvalFlags extends MethodFlags {
  faces: string;
  root?: string;
  detect?: boolean;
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

async function estimateGiven(
  pool: Pool<FaceOf<Method>>,
  rows: FaceRow[],
  samples: LocatedSample[],
): Promise<undefined> {
  const results = estimateRows(pool, rows, {
    silent: true,
    finish: ({ faces }, own) => faces.map((face, index) => sampleOf(own[index], face)),
  });
  for await (const result of results) {
    if ('error' in result) reportError(result.error);
    else samples.push(result);
  }
}

async function evaluate(flags: EvalFlags): Promise<void> {
  const { faces: table, detect = false, report } = flags;
  const all = await readFaceTable(table, { root: flags.root });
  const rows = detect ? all : all.filter(({ yaw }) => yaw !== undefined);
  if (rows.length === 0)
    throw new TableError('INVALID_TABLE', `${table}: no row has ${detect ? 'a face' : 'a yaw'} to score against.`);
  if (report) refuseOverwriting([report], [table, ...new Set(rows.map(({ image }) => image))]);

  const samples: LocatedSample[] = [];
  const keep = (row: FaceRow, face: FaceOf<Method>): void => {
    if (row.yaw !== undefined) samples.push(sampleOf(row, face));
  };
  const [method, detection] = await withPool(flags, { photos: rows.length, detects: detect }, async (pool, name) => {
    return [name, await (detect ? findRows(pool, rows, keep) : estimateGiven(pool, rows, samples))] as const;
  });
  if (samples.length === 0 && !detection?.photos)
    throw new TableError('INVALID_TABLE', `${table}: no row could be scored.`);

  const pose = samples.length > 0 ? scorePose(samples) : undefined;
  const summaries = detection ? [summarizeFinding(detection)] : [];
  if (flags.json) await print(`${JSON.stringify({ method, detection, pose })}\n`);
  else await print([...summaries, ...(pose ? summarizePose(pose) : [])].map(formatSummary).join('\n'));
  if (report === undefined) return;
  const { renderReport } = await import('../evaluate/report.js');
  await saveFile(report, await renderReport({ title: `${method} on ${basename(table)}`, samples, summaries }));
}

export function evalCommand(): Command {
  const command = new Command('eval')
    .description('score a method against the labels in a face table')
    .requiredOption('--faces <table>', 'the labelled faces')
    .option('--root <dir>', "where the table's paths start (default: its folder)")
    .option('--detect', "finds the faces, in place of taking the table's boxes, and scores that too")
    .addOption(methodOption())
    .addOption(qualityOption());
  return addModelFlags(command)
    .option('--report <file.html>', 'saves one page with tables, plots and the worst cases')
    .option('--json', 'prints every score as JSON')
    .addOption(workersOption())
    .action(evaluate);
}
