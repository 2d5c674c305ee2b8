// Seeded changes to a photo, as cameras and scenes make them.
import { randomLcg, randomNormal } from 'd3-random';
import sharp from 'sharp';
import type { Box, RgbImage } from '../adapters/adapter.js';

export const random = randomLcg(0.42);

/** Drawing each pixel's noise anew would take longer than everything measured. */
const NOISE = Float32Array.from({ length: 2 ** 20 + 7 }, randomNormal.source(random)());

export const between = (low: number, high: number): number => low + (high - low) * random();

/** Maps each byte by `change`, and adds Gaussian noise of `noise` levels to each colour. */
export function exposed(
  image: RgbImage,
  noise: number,
  change: (value: number, index: number) => number = (value) => value,
): RgbImage {
  const data = new Uint8ClampedArray(image.data.length);
  const start = Math.floor(random() * NOISE.length);
  for (let at = 0; at < data.length; at++) {
    data[at] = change(image.data[at], at) + noise * NOISE[(start + at) % NOISE.length];
  }
  return { ...image, data: new Uint8Array(data.buffer) };
}

export const SENSOR_NOISE = 3;

export const darkened = (image: RgbImage): RgbImage => exposed(image, SENSOR_NOISE, (value) => value / 4);

/** The head is in shade and veiled by glare, and all around it is burnt out. */
export function backlit(image: RgbImage, { x, y, width, height }: Box): RgbImage {
  return exposed(image, SENSOR_NOISE, (value, index) => {
    const pixel = Math.floor(index / 3);
    const across = ((pixel % image.width) - x - width / 2) / (0.7 * Math.max(width, 0.8 * height));
    const down = (Math.floor(pixel / image.width) - y - 0.4 * height) / (0.85 * height);
    const outside = Math.min(Math.max((Math.hypot(across, down) - 1) * 8, 0), 1);
    return (1 - outside) * (20 + 0.3 * value) + outside * (190 + 0.5 * value);
  });
}

export function covered(image: RgbImage, box: Box, grey: number): RgbImage {
  const data = Uint8Array.from(image.data);
  const [left, right] = [box.x, box.x + box.width].map((x) => Math.min(Math.max(Math.round(x), 0), image.width));
  for (let y = Math.max(Math.round(box.y), 0); y < Math.min(box.y + box.height, image.height); y++) {
    data.fill(grey, 3 * (y * image.width + left), 3 * (y * image.width + right));
  }
  return { ...image, data };
}

export async function transformed(image: RgbImage, change: (photo: sharp.Sharp) => sharp.Sharp): Promise<RgbImage> {
  const raw = { width: image.width, height: image.height, channels: 3 } as const;
  const { data, info } = await change(sharp(image.data, { raw })).raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, format: 'rgb' };
}
