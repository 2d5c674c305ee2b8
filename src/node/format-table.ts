import { stringify } from 'csv-stringify/sync';
import type { FaceRow } from './face-row.js';

type Cell = string | number | undefined;

/** CSV lines whose text a spreadsheet never runs as a formula. */
export function formatCsv(records: Cell[][]): string {
  // The quotes keep a cell whole in a spreadsheet that splits at semicolons or tabs.
  return stringify(records, { escape_formulas: true, quoted_match: /[;\t]/ });
}

/** A face table with the columns that some row fills. `locate` rewrites each path. */
export function formatFaceTable(rows: readonly FaceRow[], locate = (path: string): string => path): string {
  const records = rows.map(({ image, box, yaw, pitch, roll, mask, subject, head }): Record<string, Cell> => {
    const centre = { head_x: head?.x, head_y: head?.y, head_size: head?.size };
    return { image: locate(image), ...box, yaw, pitch, roll, mask: mask && locate(mask), subject, ...centre };
  });
  const optional = ['yaw', 'pitch', 'roll', 'mask', 'subject', 'head_x', 'head_y', 'head_size'];
  const filled = optional.filter((name) => records.some((record) => record[name] !== undefined));
  const columns = ['image', 'x', 'y', 'width', 'height', ...filled];
  return formatCsv([columns, ...records.map((record) => columns.map((name) => record[name]))]);
}
