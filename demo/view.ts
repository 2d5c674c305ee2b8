import { drawFaces, drawMask } from 'headpose-forest/draw';
import type { ShownFace } from './methods.js';

export function element<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function say(message: string): void {
  element('message').textContent = message;
}

const canvas = element<HTMLCanvasElement>('view');
const context = canvas.getContext('2d') as CanvasRenderingContext2D;

export function showPicture(
  source: CanvasImageSource,
  size: { width: number; height: number },
  faces: ShownFace[],
): void {
  Object.assign(canvas, { width: size.width, height: size.height });
  context.drawImage(source, 0, 0);
  for (const { mask } of faces) if (mask) drawMask(context, mask);
  const cube = element<HTMLInputElement>('cube').checked;
  drawFaces(context, faces, { cube, box: !cube });
}

function showDistribution(weights: number[]): void {
  const highest = Math.max(...weights) || 1;
  const bars = weights.map((weight) => {
    const bar = document.createElement('div');
    bar.style.height = `${(100 * weight) / highest}%`;
    return bar;
  });
  element('bars').replaceChildren(...bars);
  element('distribution').hidden = weights.length === 0;
}

/** The surest face's figures, then `timings` in milliseconds. */
export function showReadings(faces: ShownFace[], timings: Record<string, number>): void {
  const { yaw, pitch, roll, confidence, distribution, votes }: Partial<ShownFace> = faces.at(0) ?? {};
  const angles = Object.entries({ yaw, pitch, roll }).map(([name, angle]) => [
    name,
    angle === undefined ? '–' : `${angle.toFixed(1)}°`,
  ]);
  const times = Object.entries(timings).map(([name, time]) => [name, `${time.toFixed(2)} ms`]);
  const rows = [['faces', String(faces.length)], ...angles, ['confidence', confidence?.toFixed(2) ?? '–'], ...times];
  const cell = (textContent: string, column: number): Node =>
    Object.assign(document.createElement(column ? 'dd' : 'dt'), { textContent });
  element('readings').replaceChildren(...rows.flatMap((row) => row.map(cell)));
  showDistribution(Array.from(distribution ?? votes ?? []));
}
