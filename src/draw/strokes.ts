// What a face looks like when drawn, as lines. The canvas and the SVG both paint these.
import type { Box } from '../input/box.js';
import { checkOptions, ofType } from '../input/options.js';
import { matrixOf, RADIANS, type Angles } from './rotation.js';

/** A result of any method, a detection, or a row of labels. */
export interface DrawnFace extends Partial<Angles> {
  box: Box;
  /** A tracked face's box and cube take their colour from this. */
  id?: number;
}

export interface DrawOptions {
  /** Default true. */
  box?: boolean;
  /** The head's x (red), y (green) and z (blue, along the nose). A face with only a yaw gets a dial. Default true. */
  axes?: boolean;
  /** A cube around the head, with a blue front. Default false. */
  cube?: boolean;
}

type Point = [x: number, y: number];
type Vector = [x: number, y: number, z: number];

export interface Stroke {
  /** SVG path data. */
  path: string;
  colour: string;
  width: number;
}

const [RED, GREEN, BLUE, WHITE] = ['#ff453a', '#30d158', '#2f9bff', '#ffffff'];
const ID_COLOURS = ['#ffd60a', '#ff6bd6', '#5ef2e5', '#ff9f0a', '#b38cff', '#b6f05a'];
const OUTLINE = '#00000080';
const SQUARE: Point[] = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];

class Sketch {
  readonly strokes: Stroke[] = [];
  readonly #radius: number;

  constructor(private readonly box: Box) {
    this.#radius = (box.width + box.height) / 4;
  }

  /** Points are in head radii from the box's centre, with y up. */
  line(colour: string, weight: number, points: Point[]): void {
    const { x, y, width, height } = this.box;
    const inPixels = ([right, up]: Point): string =>
      `${(x + width / 2 + right * this.#radius).toFixed(1)} ${(y + height / 2 - up * this.#radius).toFixed(1)}`;
    const path = `M${points.map(inPixels).join('L')}`;
    this.strokes.push({ path, colour, width: weight * Math.max(1, this.#radius / 30) });
  }

  frame(colour: string): void {
    const [across, down] = [this.box.width, this.box.height].map((side) => side / 2 / this.#radius);
    this.line(
      colour,
      1,
      SQUARE.map(([x, y]) => [x * across, y * down]),
    );
  }
}

function project(matrix: number[], [x, y, z]: Vector): Point {
  return [matrix[0] * x + matrix[1] * y + matrix[2] * z, matrix[3] * x + matrix[4] * y + matrix[5] * z];
}

function sketchCube(sketch: Sketch, matrix: number[], colour: string): void {
  const corner = ([x, y]: Point, z: number): Point => project(matrix, [x, y, z]);
  sketch.line(
    colour,
    1,
    SQUARE.map((point) => corner(point, -1.4)),
  );
  for (const point of SQUARE.slice(1)) sketch.line(colour, 1, [corner(point, -1.4), corner(point, 0.6)]);
  sketch.line(
    BLUE,
    1.5,
    SQUARE.map((point) => corner(point, 0.6)),
  );
}

function sketchAxes(sketch: Sketch, matrix: number[]): void {
  sketch.line(RED, 2, [[0, 0], project(matrix, [1, 0, 0])]);
  sketch.line(GREEN, 2, [[0, 0], project(matrix, [0, 1, 0])]);
  sketch.line(BLUE, 2, [[0, 0], project(matrix, [0, 0, 1.5])]);
}

/** The head seen from above, under the box: the needle points down when the nose points at the camera. */
function sketchDial(sketch: Sketch, { width, height }: Box, yaw: number): void {
  const top = Math.min(0, 0.75 - (2 * height) / (width + height));
  const at = (angle: number, reach: number): Point => [
    -Math.sin(angle * RADIANS) * reach,
    top - Math.cos(angle * RADIANS) * reach,
  ];
  for (let angle = -90; angle <= 90; angle += 15) {
    sketch.line(WHITE, 1, [at(angle, angle % 45 === 0 ? 0.5 : 0.6), at(angle, 0.7)]);
  }
  sketch.line(BLUE, 2, [at(yaw, 0), at(yaw, 0.7)]);
}

/** From back to front. A dark outline keeps each line visible on any photo. */
export function strokesOf(faces: readonly DrawnFace[], options: DrawOptions): Stroke[] {
  checkOptions(options, { box: ofType('boolean'), axes: ofType('boolean'), cube: ofType('boolean') });
  const { box = true, axes = true, cube = false } = options;
  return faces.flatMap((face) => {
    const sketch = new Sketch(face.box);
    const { yaw, pitch, roll, id } = face;
    const colour = id === undefined ? WHITE : ID_COLOURS[id % ID_COLOURS.length];
    if (box) sketch.frame(colour);
    if (yaw !== undefined) {
      const matrix = matrixOf({ yaw, pitch, roll });
      if (cube) sketchCube(sketch, matrix, colour);
      if (axes && pitch === undefined) sketchDial(sketch, face.box, yaw);
      else if (axes) sketchAxes(sketch, matrix);
    }
    const outlines = sketch.strokes.map((stroke) => ({ ...stroke, colour: OUTLINE, width: stroke.width + 2 }));
    return [...outlines, ...sketch.strokes];
  });
}
