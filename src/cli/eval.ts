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
import { findRows, summarizeFinding, type Finding } from './eval-detection.js';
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

type Face = FaceOf<Method>;

function unscorable({ faces }: EvalFlags, cause: string): TableError {
  return new TableError('INVALID_TABLE', `${faces}: ${cause}.`);
}

function sampleOf(
  { image, box, yaw, pitch, roll }: FaceRow,
  face: LocatedSample['estimate'],
): LocatedSample | undefined {
  if (yaw === undefined) return undefined;
  const estimate = { yaw: face.yaw, pitch: face.pitch, roll: face.roll, yawClass: face.yawClass };
  return { image, box, truth: { yaw, pitch, roll }, estimate };
}

/** What a run over a table gave. */
interface Outcome {
  method: Method;
  samples: LocatedSample[];
  comparisons: number[][][];
  detection?: Finding;
}

async function estimateGiven(pool: Pool<Face>, rows: FaceRow[]): Promise<Omit<Outcome, 'method'>> {
  const results = estimateRows(pool, rows, {
    silent: true,
    async finish({ image, faces }, own) {
      const confusions = await compareRows(image, own, faces);
      return faces.map((face, index) => ({ sample: sampleOf(own[index], face), confusion: confusions[index] }));
    },
  });
  const [samples, comparisons]: [LocatedSample[], number[][][]] = [[], []];
  for await (const result of results) {
    if ('error' in result) reportError(result.error);
    else {
      if (result.sample) samples.push(result.sample);
      if (result.confusion) comparisons.push(result.confusion);
    }
  }
  return { samples, comparisons };
}

async function estimateFound(pool: Pool<Face>, rows: FaceRow[]): Promise<Omit<Outcome, 'method'>> {
  const { detection, pairs } = await findRows(pool, rows);
  return { samples: pairs.flatMap((pair) => sampleOf(...pair) ?? []), comparisons: [], detection };
}

async function present({ method, samples, comparisons, detection }: Outcome, flags: EvalFlags): Promise<void> {
  const pose = samples.length > 0 ? scorePose(samples) : undefined;
  const masks = comparisons.length > 0 ? scoreMasks(comparisons) : undefined;
  if (!pose && !masks && !detection?.photos) throw unscorable(flags, 'no row could be scored');
  const summaries = [...(detection ? [summarizeFinding(detection)] : []), ...(masks ? summarizeMasks(masks) : [])];
  if (flags.json) await print(`${JSON.stringify({ method, detection, pose, masks })}\n`);
  else await print([...summaries, ...(pose ? summarizePose(pose) : [])].map(formatSummary).join('\n'));

  if (flags.report === undefined) return;
  const { renderReport } = await import('../evaluate/report.js');
  const title = `${method} on ${basename(flags.faces)}`;
  const confusions = masks && [{ title: 'Mask classes', labels: [...MASK_CLASSES], confusion: masks.confusion }];
  await saveFile(flags.report, await renderReport({ title, samples, summaries, confusions }));
}

async function evaluate(flags: EvalFlags): Promise<void> {
  const { faces: table, detect = false, report } = flags;
  const all = await readFaceTable(table, { root: flags.root });
  const rows = detect ? all : all.filter(({ yaw, mask }) => yaw !== undefined || mask !== undefined);
  if (rows.length === 0)
    throw unscorable(flags, `no row has ${detect ? 'a face' : 'a yaw or a mask'} to score against`);
  const inputs = new Set(rows.flatMap(({ image, mask }) => [image, mask ?? image]));
  if (report) refuseOverwriting([report], [table, ...inputs]);

  const job = { photos: rows.length, detects: detect, masks: !detect && rows.some(({ mask }) => mask) };
  const estimate = detect ? estimateFound : estimateGiven;
  await present(
    await withPool(flags, job, async (pool, method) => ({ method, ...(await estimate(pool, rows)) })),
    flags,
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
