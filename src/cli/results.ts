// Results as text, JSON lines or CSV.
import { Option, type Command } from 'commander';
import type { DrawnFace } from '../draw/index.js';
import { formatCsv } from '../node/format-table.js';
import type { Failure } from './batch.js';
import { print, printable, reportError } from './terminal.js';

export interface FormatFlags {
  json?: boolean;
  csv?: boolean;
}

export interface PrintedFace extends DrawnFace {
  confidence: number;
}

export interface Result {
  file: string;
  frame?: number;
  /** Milliseconds from the video's start. */
  timestamp?: number;
  width: number;
  height: number;
  faces: PrintedFace[];
}

export function addFormatFlags(command: Command): Command {
  return command
    .addOption(new Option('--json', 'one line of JSON for each image, row or frame').conflicts('csv'))
    .option('--csv', 'one row for each face');
}

/** Keeps what is printed, and lets go of pixels and masks. */
export function resultOf(file: string, size: { width: number; height: number }, faces: PrintedFace[]): Result {
  const printed = faces.map(({ id, box, yaw, pitch, roll, confidence }) => ({ id, box, yaw, pitch, roll, confidence }));
  return { file, width: size.width, height: size.height, faces: printed };
}

function asText({ file, frame, timestamp = 0, faces }: Result): string {
  const place = printable(frame === undefined ? file : `frame ${frame}, ${(timestamp / 1000).toFixed(3)} s`);
  const describe = ({ id, box, yaw, pitch, roll, confidence }: PrintedFace): string => {
    const angles = Object.entries({ yaw, pitch, roll }).flatMap(([name, angle]) =>
      angle === undefined ? [] : `${name} ${angle.toFixed(1)}°`,
    );
    const corners = [box.x, box.y, box.width, box.height].map(Math.round).join(',');
    const who = id === undefined ? [] : [`id ${id}`];
    return [...who, ...angles, `confidence ${confidence.toFixed(2)}`, `box ${corners}`].join('  ');
  };
  return (faces.length > 0 ? faces.map(describe) : ['no face']).map((line) => `${place}: ${line}\n`).join('');
}

const FACE_COLUMNS = ['x', 'y', 'width', 'height', 'yaw', 'pitch', 'roll', 'confidence'];
const COLUMNS = {
  photos: ['image', ...FACE_COLUMNS, 'error'],
  video: ['image', 'frame', 'timestamp', 'id', ...FACE_COLUMNS],
};

/** An image with no face, or with an error, still gets a row. */
function asCsv(result: Result | Failure, columns: string[]): string {
  const shared =
    'error' in result ? { error: result.error.message } : { frame: result.frame, timestamp: result.timestamp };
  const faces = 'error' in result ? [] : result.faces.map(({ box, ...face }) => ({ ...box, ...face }));
  const records = (faces.length > 0 ? faces : [{}]).map((face): Record<string, string | number | undefined> => ({
    image: result.file,
    ...shared,
    ...face,
  }));
  return formatCsv(records.map((record) => columns.map((name) => record[name])));
}

function asJson(result: Result | Failure): string {
  const line = 'error' in result ? { file: result.file, error: result.error.message, code: result.error.code } : result;
  return `${JSON.stringify(line)}\n`;
}

/** Returns a function that prints one result. A failure also goes to stderr, and makes the exit status 1. */
export async function createPrinter(
  { json, csv }: FormatFlags,
  source: keyof typeof COLUMNS,
): Promise<(result: Result | Failure) => Promise<void>> {
  if (csv) await print(formatCsv([COLUMNS[source]]));
  return async (result) => {
    if ('error' in result) reportError(result.error);
    if (json) await print(asJson(result));
    else if (csv) await print(asCsv(result, COLUMNS[source]));
    else if (!('error' in result)) await print(asText(result));
  };
}

export async function printResults(results: AsyncIterable<Result | Failure>, flags: FormatFlags): Promise<void> {
  const printResult = await createPrinter(flags, 'photos');
  for await (const result of results) await printResult(result);
}
