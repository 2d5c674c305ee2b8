import { dirname, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse, type Options } from 'csv-parse/sync';
import { TableError } from '../errors.js';
import { checkOptions, describeValue, ofType } from '../input/options.js';
import type { FaceRow } from './face-row.js';
import { causeOf, readUpTo } from './read-file.js';
import { decimalMarkOf, parseNumber } from './table-numbers.js';

export const MAX_TABLE_BYTES = 2 ** 28;
/** As many as a spreadsheet has. */
export const MAX_TABLE_LINES = 2 ** 20;
const MAX_LINE_BYTES = 2 ** 20;

const BOX = ['x', 'y', 'width', 'height'] as const;
const ANGLES = ['yaw', 'pitch', 'roll'] as const;
const HEAD = ['head_x', 'head_y', 'head_size'] as const;
const NUMBERS = [...BOX, ...ANGLES, ...HEAD];
const REQUIRED = ['image', ...BOX] as const;
const COLUMNS = ['image', 'mask', 'subject', ...NUMBERS] as const;
type Column = (typeof COLUMNS)[number];

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 50;
const CSV: Options = {
  bom: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: MAX_LINE_BYTES,
};

interface Header {
  delimiter: string;
  /** How many records come before the first face. */
  records: number;
  names: string[];
}

interface Line {
  cells: Partial<Record<Column, string>>;
  origin: string;
}

export interface FaceTableOptions {
  /** The folder that the table's paths start from. Default: the table's own. */
  root?: string;
}

function invalid(where: string, fault: string): TableError {
  return new TableError('INVALID_TABLE', `${where}: ${fault}.`);
}

function tooLarge(path: string): TableError {
  const limit = `${MAX_TABLE_BYTES} bytes, ${MAX_TABLE_LINES} lines or ${MAX_LINE_BYTES} bytes a line`;
  return new TableError('TABLE_TOO_LARGE', `${path} is past the limit of ${limit}. Split it.`);
}

/** Far quicker than parsing, so that a table past the limits is refused at once. */
function linesFit(bytes: Buffer): boolean {
  const lineEnd = bytes.includes('\n') ? 0x0a : 0x0d;
  for (let start = 0, count = 1; start < bytes.length; count++) {
    const next = bytes.indexOf(lineEnd, start) + 1 || bytes.length;
    if (count > MAX_TABLE_LINES || next - start > MAX_LINE_BYTES) return false;
    start = next;
  }
  return true;
}

async function tableBytes(path: string): Promise<Buffer> {
  let bytes: Buffer | undefined;
  try {
    bytes = await readUpTo(path, MAX_TABLE_BYTES);
    if (bytes?.[0] === 0x1f && bytes[1] === 0x8b) bytes = gunzipSync(bytes, { maxOutputLength: MAX_TABLE_BYTES });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(path);
    throw new TableError('TABLE_UNREADABLE', `${path} could not be read: ${causeOf(cause)}.`, { cause });
  }
  if (!bytes) throw tooLarge(path);
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') throw invalid(path, 'it is a workbook. Save it as CSV UTF-8');
  if (!linesFit(bytes)) throw tooLarge(path);
  return bytes;
}

function columnName(cell: string): string {
  return cell.trim().toLowerCase().replace(/[\s-]/g, '_');
}

/** The header is the first record, under any delimiter, that names the most of the required columns. */
function findHeader(bytes: Buffer, path: string): Header {
  const candidates = DELIMITERS.flatMap((delimiter) =>
    parse(bytes, { ...CSV, delimiter, to: MAX_TITLE_LINES, skip_records_with_error: true }).map((record, index) => {
      const names = record.map(columnName);
      return { delimiter, records: index + 1, names, missing: REQUIRED.filter((name) => !names.includes(name)) };
    }),
  );
  const header = candidates.sort((a, b) => a.missing.length - b.missing.length).at(0);
  if (!header || header.missing.length > 0) {
    const missing = (header?.missing ?? REQUIRED).join(', ');
    throw invalid(path, `no header names ${missing}. A face table is a UTF-8 CSV that starts ${REQUIRED.join(',')}`);
  }
  const twice = COLUMNS.find((name) => header.names.indexOf(name) !== header.names.lastIndexOf(name));
  if (twice) throw invalid(path, `two columns are named ${twice}`);
  return header;
}

function readLines(bytes: Buffer, path: string, { delimiter, records, names }: Header): Line[] {
  const columns = COLUMNS.filter((name) => names.includes(name)).map((name) => [name, names.indexOf(name)] as const);
  const lines: Line[] = [];
  parse(bytes, {
    ...CSV,
    delimiter,
    from: records + 1,
    on_record(record, context) {
      const origin = `${path}, line ${context.lines}`;
      const texts = record.map((cell) => cell.trim());
      const repeatsHeader = columns.every(([name, index]) => texts[index]?.toLowerCase() === name);
      if (repeatsHeader || !texts.some(Boolean)) return null;
      if (texts.slice(names.length).some(Boolean)) {
        throw invalid(
          origin,
          `it has ${texts.length} cells for ${names.length} columns. Quote cells with "${delimiter}"`,
        );
      }
      const cells = Object.fromEntries(columns.map(([name, index]) => [name, texts[index]]));
      lines.push({ cells, origin });
      return null;
    },
  });
  return lines;
}

function* numberCells(lines: Line[]): Iterable<string> {
  for (const { cells } of lines) for (const name of NUMBERS) if (cells[name]) yield cells[name];
}

/** A leading quote keeps a spreadsheet from running a name as a formula. */
function unescaped(cell: string): string {
  return cell.replace(/^'(?=[=+\-@])/, '');
}

function pathIn(cell: string, root: string, origin: string): string {
  if (cell.includes('\ufffd'))
    throw invalid(origin, `${describeValue(cell)} is not UTF-8. Save the table as CSV UTF-8`);
  return resolve(root, unescaped(cell).replaceAll('\\', '/'));
}

function toFaceRow({ cells, origin }: Line, root: string, mark: ReturnType<typeof decimalMarkOf>): FaceRow {
  const text = (name: Column): string => {
    if (!cells[name]) throw invalid(origin, `${name} is empty`);
    return cells[name];
  };
  const number = (name: Column): number => {
    const value = parseNumber(text(name), mark);
    if (typeof value === 'string') throw invalid(origin, `${name} ${describeValue(cells[name])} ${value}`);
    if (value <= 0 && /width|height|size/.test(name)) throw invalid(origin, `${name} must be positive, got ${value}`);
    return value;
  };
  const [x, y, width, height] = BOX.map(number);
  const row: FaceRow = { image: pathIn(text('image'), root, origin), box: { x, y, width, height }, origin };
  for (const angle of ANGLES) if (cells[angle]) row[angle] = number(angle);
  if (cells.mask) row.mask = pathIn(cells.mask, root, origin);
  if (cells.subject) row.subject = unescaped(cells.subject);
  if (HEAD.some((name) => cells[name]))
    row.head = { x: number('head_x'), y: number('head_y'), size: number('head_size') };
  return row;
}

/** Reads a face table: a CSV, gzipped or not, as programs and spreadsheets save it. */
export async function readFaceTable(path: string, options: FaceTableOptions = {}): Promise<FaceRow[]> {
  checkOptions(options, { root: ofType('string') });
  const bytes = await tableBytes(path);
  try {
    const header = findHeader(bytes, path);
    const lines = readLines(bytes, path, header);
    const mark = decimalMarkOf(numberCells(lines), header.delimiter);
    return lines.map((line) => toFaceRow(line, options.root ?? dirname(path), mark));
  } catch (error) {
    throw error instanceof TableError ? error : invalid(path, causeOf(error));
  }
}
