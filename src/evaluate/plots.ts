import * as Plot from '@observablehq/plot';
import type { PoseScores } from './pose.js';

const LOOK = { width: 520, height: 460, marginLeft: 80, marginBottom: 44, style: { fontSize: '12px' } };

/** Each row in percent of its true class, as the papers print it. */
export function confusionPlot(document: Document, labels: string[], confusion: number[][]): Element {
  const cells = confusion.flatMap((counts, row) => {
    const total = counts.reduce((sum, count) => sum + count, 0);
    const cell = (count: number, column: number): { x: string; y: string; share: number }[] =>
      count > 0 ? [{ x: labels[column], y: labels[row], share: count / total }] : [];
    return counts.flatMap(cell);
  });
  type Cell = (typeof cells)[number];
  return Plot.plot({
    document,
    ...LOOK,
    padding: 0.04,
    x: { type: 'band', domain: labels, label: 'Estimated' },
    y: { type: 'band', domain: labels, label: 'True' },
    color: { type: 'linear', scheme: 'blues', domain: [0, 1] },
    marks: [
      Plot.cell(cells, { x: 'x', y: 'y', fill: 'share' }),
      Plot.text(cells, {
        x: 'x',
        y: 'y',
        text: ({ share }: Cell) => (share < 0.005 ? '<1' : (share * 100).toFixed(0)),
        fill: ({ share }: Cell) => (share > 0.55 ? 'white' : 'black'),
      }),
      Plot.frame({ stroke: '#ccc' }),
    ],
  });
}

export function cumulativePlot(document: Document, cumulative: PoseScores['cumulative']): Element {
  const lastError = 45;
  const points = Object.entries(cumulative).flatMap(([measure, shares]) =>
    shares.slice(0, lastError + 1).map((share, error) => ({ measure, error, share })),
  );
  const legend = Object.keys(cumulative).map((measure, index) => ({ measure, share: 0.3 - index * 0.06 }));
  return Plot.plot({
    document,
    ...LOOK,
    grid: true,
    x: { label: 'Error (°)', domain: [0, lastError] },
    y: { label: 'Faces (%)', percent: true, domain: [0, 100] },
    marks: [
      Plot.line(points, { x: 'error', y: 'share', stroke: 'measure', strokeWidth: 2 }),
      Plot.text(legend, { x: lastError - 6, y: 'share', text: 'measure', fill: 'measure', fontWeight: 'bold' }),
    ],
  });
}
