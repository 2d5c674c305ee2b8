// GIF and animated WebP. sharp reaches a frame only by decoding all before it, and takes frames to encode only all at
// once. So both directions go through a temporary file in libvips's own format, which it streams: a header, the
// frames as one tall image, then metadata as XML.
import { rmSync } from 'node:fs';
import { mkdtemp, open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { onExit } from 'signal-exit';
import { checkImageSize } from '../../input/image.js';
import { causeOf } from '../read-file.js';
import { unreadableVideo, type TimedFrame } from './types.js';

/** Over all frames. */
export const MAX_ANIMATION_PIXELS = 2 ** 31;

const HEADER_BYTES = 64;
const [VIPS_MAGIC, VIPS_SRGB] = [0x08f2a6b6, 22];
/** Browsers show a frame whose delay is 10 ms or less for this long. */
const DEFAULT_DELAY = 100;

async function temporaryFile(): Promise<{ path: string; remove(): void }> {
  const folder = await mkdtemp(join(tmpdir(), 'headpose-'));
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  const forget = onExit(removeFolder);
  function remove(): void {
    forget();
    removeFolder();
  }
  return { path: join(folder, 'frames.v'), remove };
}

/** The frames before a cut are read, less the one that it runs through, and then it is reported. */
export async function* readAnimation(path: string, isCut: boolean): AsyncGenerator<TimedFrame> {
  const decoder = (failOn: 'none' | 'error'): ReturnType<typeof sharp> =>
    sharp(path, { animated: true, failOn, limitInputPixels: false });
  const { width, height: allRows, pageHeight: height = allRows, delay = [] } = await decoder('none').metadata();
  checkImageSize(width, height);
  if (width * allRows > MAX_ANIMATION_PIXELS) {
    throw unreadableVideo(path, `its frames are past the limit of ${MAX_ANIMATION_PIXELS} pixels. Convert it to MP4`);
  }
  const temporary = await temporaryFile();
  try {
    const unpack = (failOn: 'none' | 'error'): Promise<unknown> =>
      decoder(failOn).toColourspace('srgb').removeAlpha().toFile(temporary.path);
    let damage: unknown;
    await unpack('error').catch((error: unknown) => {
      damage = error;
      return unpack('none');
    });
    const file = await open(temporary.path);
    try {
      const [frameCount, bytes] = [allRows / height - Number(isCut), 3 * width * height];
      for (let frame = 0, timestamp = 0; frame < frameCount; frame++) {
        const { buffer: data } = await file.read(Buffer.allocUnsafe(bytes), 0, bytes, HEADER_BYTES + frame * bytes);
        yield { image: { data, width, height, format: 'rgb' }, timestamp, frameCount };
        timestamp += delay[frame] > 10 ? delay[frame] : DEFAULT_DELAY;
      }
    } finally {
      await file.close();
    }
    if (isCut) throw unreadableVideo(path, 'it is cut off');
    if (damage) throw unreadableVideo(path, `it is corrupt (${causeOf(damage)})`);
  } finally {
    temporary.remove();
  }
}

function vipsHeader(width: number, height: number): Uint8Array {
  // Magic, width, height, bands, bits, format, coding, interpretation.
  const words = new Uint32Array(HEADER_BYTES / 4);
  words.set([VIPS_MAGIC, width, height, 3, 8, 0, 0, VIPS_SRGB]);
  return new Uint8Array(words.buffer);
}

function vipsMetadata(fields: Record<string, number>): string {
  const entries = Object.entries(fields).map(([name, value]) => `<field type="gint" name="${name}">${value}</field>`);
  const namespace = 'http://www.vips.ecs.soton.ac.uk/vips/8.0.0';
  return `<?xml version="1.0"?><root xmlns="${namespace}"><meta>${entries.join('')}</meta></root>`;
}

export async function writeAnimation(
  path: string,
  format: 'gif' | 'webp',
  frames: AsyncIterable<TimedFrame>,
): Promise<void> {
  const temporary = await temporaryFile();
  const file = await open(temporary.path, 'w');
  try {
    const times: number[] = [];
    let [width, height] = [0, 0];
    await file.writeFile(vipsHeader(0, 0));
    for await (const { image, timestamp } of frames) {
      ({ width, height } = image);
      // GIF counts in hundredths of a second: rounding times, not delays, keeps the length.
      times.push(Math.round(timestamp / 10) * 10);
      await file.writeFile(image.data);
    }
    await file.writeFile(vipsMetadata({ 'page-height': height, 'n-pages': times.length }));
    await file.write(vipsHeader(width, height * times.length), 0, HEADER_BYTES, 0);
    const gaps = times.slice(1).map((time, index) => Math.min(Math.max(time - times[index], 20), 65_535));
    const delay = [...gaps, gaps.at(-1) ?? DEFAULT_DELAY];
    const animation = sharp(temporary.path, { animated: true, limitInputPixels: false });
    await animation.toFormat(format, { delay, effort: 1, loop: 0 }).toFile(path);
  } finally {
    await file.close();
    temporary.remove();
  }
}
