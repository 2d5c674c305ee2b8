import { basename } from 'node:path';
import { parseHTML } from 'linkedom';
import type { Angles } from '../draw/rotation.js';
import type { Box } from '../input/box.js';
import type { Image } from '../input/image.js';
import { toSharp, withFaces } from '../node/draw-image.js';
import { readImage } from '../node/read-image.js';
import { confusionPlot, cumulativePlot } from './plots.js';
import { errorsOf, scorePose, type PoseSample, type PoseScores } from './pose.js';
import { summarizePose, type Summary } from './summary.js';

/** A sample that says where its face is, so that the report can show it. */
export interface LocatedSample extends PoseSample {
  image: string;
  box: Box;
}

export interface Confusion {
  title: string;
  labels: string[];
  /** Counts, by true class and then by estimated class. */
  confusion: number[][];
}

export interface ReportContent {
  title: string;
  samples: readonly LocatedSample[];
  /** Shown after the pose's own tables and matrices. */
  summaries?: Summary[];
  confusions?: Confusion[];
}

const WORST_CASES = 24;
const THUMBNAIL = 160;
const PAGE = `<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Evaluation report</title><style>
body { font: 15px/1.4 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em; color: #1c1c1e }
h1 { font-size: 1.5em; overflow-wrap: anywhere } h2 { font-size: 1.05em }
div { display: flex; flex-wrap: wrap; gap: 1em 2.5em } figure { margin: 0; max-width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25em .6em; text-align: right; border-bottom: 1px solid #ddd } tr > :first-child { text-align: left }
figcaption { font-size: 13px; white-space: pre-line; width: ${2 * THUMBNAIL}px; overflow-wrap: anywhere }
</style></head><body></body></html>`;

/** The face twice: with its labels, and with the estimate. */
async function thumbnails({ image: file, box, truth, estimate }: LocatedSample): Promise<string[]> {
  const image = await readImage(file);
  const side = 1.7 * Math.max(box.width, box.height);
  const clamp = (value: number, high: number): number => Math.min(Math.max(Math.round(value), 0), high);
  const left = clamp(box.x + (box.width - side) / 2, image.width - 1);
  const top = clamp(box.y + (box.height - side) / 2, image.height - 1);
  const [width, height] = [clamp(side, image.width - left), clamp(side, image.height - top)];
  const data = await toSharp(image)
    .extract({ left, top, width, height })
    .resize(THUMBNAIL, THUMBNAIL, { fit: 'contain', position: 'left top' })
    .raw()
    .toBuffer();
  const crop: Image = { data, width: THUMBNAIL, height: THUMBNAIL, format: 'rgb' };
  const scale = THUMBNAIL / Math.max(width, height);
  const [x, y] = [(box.x - left) * scale, (box.y - top) * scale];
  const inCrop = { x, y, width: box.width * scale, height: box.height * scale };
  const draw = async ({ yaw, pitch, roll }: Angles): Promise<string> => {
    const drawing = await withFaces(crop, [{ box: inCrop, yaw, pitch, roll }]);
    const jpeg = await drawing.jpeg().toBuffer();
    return `data:image/jpeg;base64,${jpeg.toString('base64')}`;
  };
  return Promise.all([truth, estimate].map(draw));
}

function describeAngles({ yaw, pitch, roll }: Angles): string {
  const known = Object.entries({ yaw, pitch, roll }).filter(([, angle]) => angle !== undefined);
  return known.map(([name, angle]) => `${name} ${Math.round(angle as number)}°`).join(', ');
}

function worstOf(samples: readonly LocatedSample[]): LocatedSample[] {
  const ranked = samples.map((sample) => ({ sample, ...errorsOf(sample) }));
  ranked.sort((a, b) => (b.geodesic ?? b.yaw) - (a.geodesic ?? a.yaw));
  return ranked.slice(0, WORST_CASES).map(({ sample }) => sample);
}

function yawConfusions({ rounded, winningClass }: PoseScores): Confusion[] {
  return Object.entries({ 'Yaw rounded to 15°': rounded, 'Winning yaw class': winningClass }).flatMap(
    ([title, scores]) => (scores ? [{ title, labels: scores.classes.map(String), confusion: scores.confusion }] : []),
  );
}

/** One HTML page that needs no other file: tables, confusion matrices, cumulative curves and the worst cases. */
export async function renderReport({
  title,
  samples,
  summaries = [],
  confusions = [],
}: ReportContent): Promise<string> {
  const { document } = parseHTML(PAGE);
  // Strings become text nodes, so that no name is read as markup.
  const element = (tag: string, ...children: (Node | string)[]): HTMLElement => {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  };
  const figure = (heading: string, content: Node): Node => element('figure', element('h2', heading), content);
  const table = ({ title: heading, rows }: Summary): Node => {
    const lines = rows.map((row, index) => element('tr', ...row.map((cell) => element(index ? 'td' : 'th', cell))));
    return figure(heading, element('table', ...lines));
  };
  const matrix = ({ title: heading, labels, confusion }: Confusion): Node =>
    figure(`${heading}: confusion, % of each true class`, confusionPlot(document, labels, confusion));
  const picture = (source: string): Node => Object.assign(element('img'), { src: source, alt: 'the face' });

  const scores = samples.length > 0 ? scorePose(samples) : undefined;
  const tables = [...(scores ? summarizePose(scores) : []), ...summaries].map(table);
  const plots = [...(scores ? yawConfusions(scores) : []), ...confusions].map(matrix);
  if (scores) plots.push(figure('Cumulative error', cumulativePlot(document, scores.cumulative)));
  document.body.append(element('h1', title), element('div', ...tables), element('div', ...plots));

  const cases: Node[] = [];
  for (const sample of worstOf(samples)) {
    const { image, truth, estimate } = sample;
    const caption = `${basename(image)}\nlabel: ${describeAngles(truth)}\nestimate: ${describeAngles(estimate)}`;
    cases.push(element('figure', ...(await thumbnails(sample)).map(picture), element('figcaption', caption)));
  }
  if (scores)
    document.body.append(element('h2', 'Worst cases: the label, then the estimate'), element('div', ...cases));
  return document.toString();
}
