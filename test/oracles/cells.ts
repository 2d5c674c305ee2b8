// A plain version of assembly/features/cells.ts.
import { pixelAt } from './image';

export const CHANNELS = 10;
const TENT = [1, 1, 3, 3, 3, 3, 1, 1];

/** Eight orientations and the grey value. A gradient is split between the axis and the diagonal on either side of it. */
function pixelChannels(plane, x, y) {
  const across = pixelAt(plane, x + 1, y) - pixelAt(plane, x - 1, y);
  const down = pixelAt(plane, x, y + 1) - pixelAt(plane, x, y - 1);
  const eighths = (4 * Math.atan2(down, across)) / Math.PI + 8;
  const [smaller, larger] = [Math.abs(across), Math.abs(down)].sort((a, b) => a - b);
  const channels = [0, 0, 0, 0, 0, 0, 0, 0, pixelAt(plane, x, y)];
  channels[(2 * Math.round(eighths / 2)) % 8] += larger - smaller;
  channels[(2 * Math.floor(eighths / 2) + 1) % 8] += smaller;
  return channels;
}

function pooledCells(plane) {
  const { width, height } = plane;
  const pixels = Array.from(plane.data, (_, at) => pixelChannels(plane, at % width, Math.floor(at / width)));
  return Array.from({ length: height / 4 }, (_, row) =>
    Array.from({ length: width / 4 }, (_, column) => {
      const sums = Array(9).fill(0);
      for (let y = Math.max(4 * row - 2, 0); y < Math.min(4 * row + 6, height); y++) {
        for (let x = Math.max(4 * column - 2, 0); x < Math.min(4 * column + 6, width); x++) {
          const weight = TENT[y - 4 * row + 2] * TENT[x - 4 * column + 2];
          for (let channel = 0; channel < 9; channel++) sums[channel] += weight * pixels[y * width + x][channel];
        }
      }
      const orientations = sums.slice(0, 8);
      return { orientations, grey: sums[8], energy: orientations.reduce((a, b) => a + b) };
    }),
  );
}

/** Returns bytes as [row][channel][column]. */
export function computeCells(plane) {
  const pooled = pooledCells(plane);
  const [rows, columns] = [pooled.length, pooled[0].length];
  const cells = new Uint8Array(rows * CHANNELS * columns);
  for (let row = 0; row < rows; row++) {
    const nearRows = [Math.max(row - 1, 0), row, Math.min(row + 1, rows - 1)];
    for (let column = 0; column < columns; column++) {
      const around = nearRows.flatMap((near) => pooled[near].slice(Math.max(column - 1, 0), column + 2));
      const meanOf = (name) => around.reduce((sum, cell) => sum + cell[name], 0) / 9;
      const gain = 10_000 / (meanOf('energy') + 0.03 * meanOf('grey') + 192);
      const { orientations, grey } = pooled[row][column];
      const values = [
        ...orientations.map((value) => Math.sqrt(value * gain)),
        Math.sqrt(grey / 4),
        64 + 0.005 * gain * (grey - meanOf('grey')),
      ];
      values.forEach((value, channel) => {
        cells[(row * CHANNELS + channel) * columns + column] = Math.min(Math.max(Math.round(value), 0), 127);
      });
    }
  }
  return cells;
}
