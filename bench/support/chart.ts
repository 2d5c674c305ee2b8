import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { formatFacts, formatSeconds, rounded, type Result, type SuiteResults } from './results.js';

const [WIDTH, ROW, HEADING] = [1200, 18, 30];

/** Each contender's time over the first one's on a log scale, with its range over the rounds. */
function ratioPlot(document: Document, { title, standings = [] }: Result): Element {
  type Row = (typeof standings)[number];
  const label = ({ ratio, seconds, facts }: Row): string =>
    [`${rounded(ratio.median)}×`, formatSeconds(seconds.median), formatFacts(facts)].filter(Boolean).join('  ·  ');
  const clamped = (ratio: number): number => Math.min(Math.max(ratio, 0.1), 1000);
  return Plot.plot({
    document,
    width: WIDTH,
    height: HEADING + ROW * standings.length,
    margin: 0,
    marginTop: HEADING,
    marginLeft: 270,
    marginRight: 500,
    x: { type: 'log', domain: [0.1, 1000], axis: null },
    y: { domain: standings.map(({ name }) => name), label: null, tickSize: 0 },
    marks: [
      Plot.text([title], { frameAnchor: 'top-left', dx: -260, dy: -16, fontWeight: 'bold', fontSize: 12 }),
      Plot.ruleX([0.1, 1, 10, 100, 1000], { stroke: '#ddd' }),
      Plot.barX(standings, {
        y: 'name',
        x1: 0.1,
        x2: (row: Row) => clamped(row.ratio.median),
        fill: (_, index) => (index ? '#aab' : '#2f7bff'),
      }),
      Plot.ruleY(standings, {
        y: 'name',
        x1: (row: Row) => clamped(row.ratio.low),
        x2: (row: Row) => clamped(row.ratio.high),
      }),
      Plot.text(standings, {
        y: 'name',
        x: (row: Row) => clamped(row.ratio.high),
        text: label,
        textAnchor: 'start',
        dx: 6,
      }),
    ],
  });
}

/** One SVG with a plot for each comparison. */
export function chartOf(suites: SuiteResults[]): string {
  const { document } = parseHTML('<html></html>');
  let top = HEADING;
  const comparisons = suites.flatMap(({ results }) => results).filter(({ standings }) => standings?.length);
  const plots = comparisons.map((result) => {
    const plot = ratioPlot(document, result);
    plot.setAttribute('y', String(top));
    top += Number(plot.getAttribute('height'));
    return plot.outerHTML;
  });
  const caption = document.createElement('text');
  caption.textContent = `Time against each group's first row, on a log scale; shorter is faster. ${suites[0]?.machine}.`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${top + ROW}" font-family="sans-serif">
<rect width="100%" height="100%" fill="white"/><g transform="translate(10 20)" font-size="12">${caption.outerHTML}</g>
${plots.join('\n')}</svg>`;
}
