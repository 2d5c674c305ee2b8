// The channels of Valle et al. and summed-area tables, straight from their definitions.

// Jest makes each look-up of a global slow.
const { abs, ceil, cos, exp, floor, max, min, PI, round, sin, sqrt, SQRT2 } = Math;

export interface Grey {
  data: Uint8Array;
  width: number;
  height: number;
}

function mapPixels(width: number, height: number, value: (x: number, y: number) => number): Grey {
  const data = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data[y * width + x] = round(value(x, y));
  return { data, width, height };
}

function mirrored(index: number, size: number): number {
  return index < size ? abs(index) : 2 * (size - 1) - index;
}

function clampedPixel({ data, width, height }: Grey, x: number, y: number): number {
  return data[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
}

/** kernel: square, row by row. */
function correlate({ data, width, height }: Grey, kernel: number[]): Float64Array {
  const side = sqrt(kernel.length);
  const radius = side >> 1;
  const weights = Float64Array.from(kernel);
  const columns = Int32Array.from({ length: width + side }, (_, x) => mirrored(x - radius, width));
  const result = new Float64Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let down = 0; down < side; down++) {
      const row = mirrored(y + down - radius, height) * width;
      for (let x = 0; x < width; x++) {
        let sum = 0;
        for (let across = 0; across < side; across++)
          sum += weights[down * side + across] * data[row + columns[x + across]];
        result[y * width + x] += sum;
      }
    }
  }
  return result;
}

function edges(image: Grey, kernel: number[]): Grey {
  const slopes = correlate(image, kernel);
  return mapPixels(image.width, image.height, (x, y) => min(abs(slopes[y * image.width + x]), 255));
}

export function gaborMagnitude(image: Grey, scale: number, angle: number): Grey {
  const deviation = SQRT2 ** scale;
  const radius = [3, 4, 6, 9, 12][scale];
  const frequency = PI / 2 / deviation;
  const [envelope, phases]: number[][] = [[], []];
  for (let y = -radius; y <= radius; y++) {
    for (let x = -radius; x <= radius; x++) {
      envelope.push(exp(-(x * x + y * y) / (2 * deviation ** 2)));
      phases.push(frequency * (x * cos((angle * PI) / 8) + y * sin((angle * PI) / 8)));
    }
  }
  // The mean of the cosine under the envelope, which is exp(−σ²/2) but for sampling.
  const total = (values: number[]) => values.reduce((sum, value) => sum + value);
  const flat = total(envelope.map((weight, at) => weight * cos(phases[at]))) / total(envelope);
  const real = correlate(
    image,
    envelope.map((weight, at) => weight * (cos(phases[at]) - flat)),
  );
  const imaginary = correlate(
    image,
    envelope.map((weight, at) => weight * sin(phases[at])),
  );
  const sizes = real.map((value, at) => sqrt(value * value + imaginary[at] * imaginary[at]));
  const [low, high] = [sizes.reduce((a, b) => min(a, b)), sizes.reduce((a, b) => max(a, b))];
  return mapPixels(image.width, image.height, (x, y) => (255 * (sizes[y * image.width + x] - low)) / (high - low));
}

function halfSize(image: Grey): Grey {
  const pair = (x: number, y: number) => clampedPixel(image, x, y) + clampedPixel(image, x + 1, y);
  const [width, height] = [ceil(image.width / 2), ceil(image.height / 2)];
  return mapPixels(width, height, (x, y) => (pair(2 * x, 2 * y) + pair(2 * x, 2 * y + 1)) / 4);
}

function doubleSize(half: Grey, width: number, height: number): Grey {
  const far = (index: number) => (index >> 1) + (index % 2 ? 1 : -1);
  const across = (x: number, row: number) => 3 * clampedPixel(half, x >> 1, row) + clampedPixel(half, far(x), row);
  return mapPixels(width, height, (x, y) => (3 * across(x, y >> 1) + across(x, far(y))) / 16);
}

export function channels(image: Grey): Grey[] {
  const half = halfSize(image);
  const gabors = Array.from({ length: 35 }, (_, index) => {
    const [scale, angle] = [floor(index / 7), index % 7];
    if (scale < 2) return gaborMagnitude(image, scale, angle);
    return doubleSize(gaborMagnitude(half, scale - 2, angle), image.width, image.height);
  });
  return [image, edges(image, [-1, 0, 1, -2, 0, 2, -1, 0, 1]), edges(image, [-1, -2, -1, 0, 0, 0, 1, 2, 1]), ...gabors];
}

/** `height` + 1 rows of `width` + 1 sums. */
export function integralImage({ data, width, height }: Grey): Uint32Array {
  const table = new Uint32Array((width + 1) * (height + 1));
  for (let y = 0; y < height; y++) {
    for (let x = 0, sum = 0; x < width; x++) {
      sum += data[y * width + x];
      table[(y + 1) * (width + 1) + x + 1] = table[y * (width + 1) + x + 1] + sum;
    }
  }
  return table;
}
