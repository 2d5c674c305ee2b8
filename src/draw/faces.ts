import { strokesOf, type DrawnFace, type DrawOptions } from './strokes.js';

/** Draws over what the canvas holds, in the image's pixels, under the context's transform. */
export function drawFaces(
  context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
  faces: readonly DrawnFace[],
  options: DrawOptions = {},
): void {
  const strokes = strokesOf(faces, options);
  context.save();
  context.lineCap = context.lineJoin = 'round';
  for (const { path, colour, width } of strokes) {
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke(new Path2D(path));
  }
  context.restore();
}

/** The same picture as a transparent SVG document, to lay over an image of this size. */
export function facesToSvg(
  size: { width: number; height: number },
  faces: readonly DrawnFace[],
  options: DrawOptions = {},
): string {
  const [width, height] = [size.width, size.height].map(Number);
  const paths = strokesOf(faces, options).map(
    (stroke) => `<path d="${stroke.path}" stroke="${stroke.colour}" stroke-width="${stroke.width}"/>`,
  );
  const frame = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const style = 'fill="none" stroke-linecap="round" stroke-linejoin="round"';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame} ${style}>${paths.join('')}</svg>`;
}
