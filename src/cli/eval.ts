import { basename } from 'node:path';
import { Command } from 'commander';
import { TableError } from '../errors.js';
import { scoreMasks, summarizeMasks } from '../evaluate/masks.js';
import { scorePose } from '../evaluate/pose.js';
import type { LocatedSample } from '../evaluate/report.js';
import { formatSummary, summarizePose } from '../evaluate/summary.js';
import type { FaceRow } from '../node/face-row.js';
import { readFaceTable } from '../node/face-table.js';
import type { FaceOf, Method } from '../node/methods.js';
import type { Pool } from '../node/pool.js';
import { saveFile } from '../node/write-file.js';
import { MASK_CLASSES } from '../segmentation/mask.js';
import { estimateRows } from './batch.js';
import { findRows, summarizeFinding } from './eval-detection.js';
import { compareRows } from './eval-masks.js';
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
  keep: (row: FaceRow, face: FaceOf<Method>, confusion?: number[][]) => void,
): Promise<undefined> {
  const results = estimateRows(pool, rows, {
    silent: true,
    async finish({ image, faces }, own) {
      const confusions = await compareRows(image, own, faces);
      return faces.map((face, index) => ({ row: own[index], face, confusion: confusions[index] }));
    },
  });
  for await (const result of results) {
    if ('error' in result) reportError(result.error);
    else keep(result.row, result.face, result.confusion);
  }
}

async function evaluate(flags: EvalFlags): Promise<void> {
  const { faces: table, detect = false, report } = flags;
  const all = await readFaceTable(table, { root: flags.root });
  const rows = detect ? all : all.filter(({ yaw, mask }) => yaw !== undefined || mask !== undefined);
  if (rows.length === 0)
    throw new TableError(
      'INVALID_TABLE',
      `${table}: no row has ${detect ? 'a face' : 'a yaw or a mask'} to score against.`,
    );
  if (report)
    refuseOverwriting([report], [table, ...new Set(rows.flatMap(({ image, mask }) => [image, mask ?? image]))]);

  const samples: LocatedSample[] = [];
  const comparisons: number[][][] = [];
  const keep = (row: FaceRow, face: FaceOf<Method>, confusion?: number[][]): void => {
    if (confusion) comparisons.push(confusion);
    if (row.yaw !== undefined) samples.push(sampleOf(row, face));
  };
  const job = { photos: rows.length, detects: detect, masks: !detect && rows.some(({ mask }) => mask) };
  const [method, detection] = await withPool(flags, job, async (pool, name) => {
    return [name, await (detect ? findRows(pool, rows, keep) : estimateGiven(pool, rows, keep))] as const;
  });
  if (samples.length + comparisons.length === 0 && !detection?.photos)
    throw new TableError('INVALID_TABLE', `${table}: no row could be scored.`);

  const pose = samples.length > 0 ? scorePose(samples) : undefined;
  const masks = comparisons.length > 0 ? scoreMasks(comparisons) : undefined;
  const summaries = [...(detection ? [summarizeFinding(detection)] : []), ...(masks ? summarizeMasks(masks) : [])];
  const confusions = masks && [{ title: 'Mask classes', labels: [...MASK_CLASSES], confusion: masks.confusion }];
  if (flags.json) await print(`${JSON.stringify({ method, detection, pose, masks })}\n`);
  else await print([...summaries, ...(pose ? summarizePose(pose) : [])].map(formatSummary).join('\n'));
  if (report === undefined) return;
  const { renderReport } = await import('../evaluate/report.js');
  await saveFile(
    report,
    await renderReport({ title: `${method} on ${basename(table)}`, samples, summaries, confusions }),
  );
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
