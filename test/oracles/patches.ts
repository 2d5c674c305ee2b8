// Plain versions of the features of Khan et al. Images are { data, width, height }, grey or RGB.

const clamp = (value, size) => Math.min(Math.max(value, 0), size - 1);
const BIN = Math.PI / 9;

/** Nine bins for the 8×8 pixels from (left, top). The image's border pixels, and all beyond, have no gradient. */
function cellHistogram({ data, width, height }, left, top) {
  const bins = new Array(9).fill(0);
  for (let y = Math.max(top, 1); y < Math.min(top + 8, height - 1); y++) {
    for (let x = Math.max(left, 1); x < Math.min(left + 8, width - 1); x++) {
      const at = y * width + x;
      const [across, down] = [data[at + 1] - data[at - 1], data[at + width] - data[at - width]];
      const place = Math.atan2(down, across) / BIN + 17.5;
      const [before, past] = [Math.floor(place), (place % 1) * BIN];
      const length = 8 * Math.hypot(across, down);
      bins[before % 9] += length * Math.sin(BIN - past);
      bins[(before + 1) % 9] += length * Math.sin(past);
    }
  }
  return bins;
}

/** L2-Hys, with faint blocks left faint. */
function normalise(values) {
  const norm = Math.hypot(...values);
  const floored = Math.hypot(norm, 512);
  const clipped = values.map((value) => Math.min(value, 0.2 * floored));
  return clipped.map((value) => Math.min((512 * value * norm) / floored / Math.hypot(1, ...clipped), 255));
}

export function hog(grey, x, y) {
  const cells = Array.from({ length: 64 }, (_, at) =>
    cellHistogram(grey, x - 32 + (at % 8) * 8, y - 32 + (at >> 3) * 8),
  );
  return Array.from({ length: 49 }, (_, block) => {
    const corner = Math.floor(block / 7) * 8 + (block % 7);
    return normalise(Array.from({ length: 36 }, (_, at) => cells[corner + [0, 1, 8, 9][at % 4]][at >> 2]));
  }).flat();
}

export function hsvBins(red, green, blue) {
  const value = Math.max(red, green, blue);
  const chroma = value - Math.min(red, green, blue);
  if (chroma === 0) return [0, 0, value >> 3];
  const [primary, lead] = value === red ? [6, green - blue] : value === green ? [2, blue - red] : [4, red - green];
  const hue = Math.floor((32 * (primary * chroma + lead)) / (6 * chroma)) % 32;
  return [hue, Math.min(Math.floor((32 * chroma) / value), 31), value >> 3];
}

export function hsvHistograms({ data, width, height }, x, y) {
  const counts = new Array(96).fill(0);
  for (let at = 0; at < 256; at++) {
    const pixel = 3 * (clamp(y - 8 + (at >> 4), height) * width + clamp(x - 8 + (at % 16), width));
    hsvBins(data[pixel], data[pixel + 1], data[pixel + 2]).forEach((bin, channel) => counts[channel * 32 + bin]++);
  }
  return counts;
}

/** The number of 4-connected regions of equal label. */
export function countRegions(labels, width) {
  const seen = new Uint8Array(labels.length);
  let regions = 0;
  for (let start = 0; start < labels.length; start++) {
    if (seen[start]) continue;
    regions++;
    for (const open = [start]; open.length > 0;) {
      const at = open.pop();
      if (seen[at] || labels[at] !== labels[start]) continue;
      seen[at] = 1;
      open.push(at - width, at + width, at % width ? at - 1 : at, (at + 1) % width ? at + 1 : at);
    }
  }
  return regions;
}

export function centroids(labels, width, count) {
  const sums = Array.from({ length: count }, () => [0, 0, 0]);
  labels.forEach((label, at) =>
    [(at % width) + 0.5, Math.floor(at / width) + 0.5, 1].forEach((term, index) => (sums[label][index] += term)),
  );
  return sums.flatMap(([x, y, size]) => [Math.floor(x / size), Math.floor(y / size)]);
}
