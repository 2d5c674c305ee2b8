// Scores as small tables, which the terminal and the report both show.
import type { AngleErrors, ClassScores, PoseScores } from './pose.js';

export interface Summary {
  title: string;
  /** The first is the header. */
  rows: string[][];
}

export function degrees(value: number): string {
  return `${value.toFixed(2)}°`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function summarizePose(scores: PoseScores): Summary[] {
  const measures = (['yaw', 'pitch', 'roll', 'mean', 'geodesic'] as const).filter((name) => name in scores);
  const errorRow = (label: string, errors: AngleErrors): string[] => [
    label,
    String(errors.count),
    ...measures.map((name) => (errors[name] === undefined ? '' : degrees(errors[name]))),
  ];
  const classRow = (label: string, { meanError, exact, within15 }: ClassScores): string[] => [
    label,
    degrees(meanError),
    percent(exact),
    percent(within15),
  ];
  const ranges = scores.byYaw.map((range) =>
    errorRow(range.to > 90 ? `beyond ${range.from}°` : `${range.from}° to ${range.to}°`, range),
  );
  return [
    { title: 'Mean absolute error', rows: [['true yaw', 'faces', ...measures], errorRow('all', scores), ...ranges] },
    {
      title: 'Yaw, as the papers score it',
      rows: [
        ['estimate', 'error', 'exact class', 'within 15°'],
        ['continuous', degrees(scores.yaw), '', percent(scores.yawWithin15)],
        classRow('rounded to 15°', scores.rounded),
        ...(scores.winningClass ? [classRow('winning class', scores.winningClass)] : []),
      ],
    },
  ];
}

export function formatSummary({ title, rows }: Summary): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const align = (cell: string, column: number): string => cell[column ? 'padStart' : 'padEnd'](widths[column]);
  return [title, ...rows.map((row) => `  ${row.map(align).join('  ')}`), ''].join('\n');
}
