import { ImageError, messageOf } from '../errors.js';
import { checkImageSize, type Image } from '../input/image.js';
import { checkOptions, describeValue, isRecord, ofType } from '../input/options.js';

export type PixelSource =
  HTMLVideoElement | HTMLImageElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap | VideoFrame;

export interface ReadPixelsOptions {
  /** Keeps the colour of video, which segmentation needs. Default false: video gives its luma plane, at less cost. */
  color?: boolean;
}

/** Not yet in every engine, nor in TypeScript's types. */
type OrientedFrame = VideoFrame & { rotation?: number; flip?: boolean };

let canvas: OffscreenCanvasRenderingContext2D | undefined;

/** By tag, since `instanceof` fails on objects from another frame, and in a worker. */
function isA<Source>(source: unknown, type: string): source is Source {
  return Object.prototype.toString.call(source) === `[object ${type}]`;
}

function sizeOf(source: PixelSource): [width: number, height: number] {
  if ('videoWidth' in source) return [source.videoWidth, source.videoHeight];
  if ('naturalWidth' in source) return [source.naturalWidth, source.naturalHeight];
  return 'displayWidth' in source ? [source.displayWidth, source.displayHeight] : [source.width, source.height];
}

function throughCanvas(source: PixelSource): Image {
  const [width, height] = sizeOf(source);
  if (!width || !height) throw new Error('it has no pixels, is not loaded yet, or was closed');
  checkImageSize(width, height);
  // Taken while in use, so that a canvas that another origin has tainted is never used again.
  let context = canvas;
  canvas = undefined;
  if (context?.canvas.width === width && context.canvas.height === height) context.clearRect(0, 0, width, height);
  else context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true }) ?? undefined;
  if (!context) throw new Error('the browser gave no canvas');
  context.drawImage(source, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  canvas = context;
  return { data, width, height };
}

/** Whether the frame starts with an 8-bit luma plane that is displayed just as it is stored. */
function hasPlainLuma({ format, visibleRect, displayWidth, displayHeight, rotation, flip }: OrientedFrame): boolean {
  const unscaled = visibleRect?.width === displayWidth && visibleRect.height === displayHeight;
  return /^(NV12|I4\d\dA?)$/.test(format ?? '') && unscaled && !rotation && !flip;
}

async function lumaOf(frame: VideoFrame): Promise<Image> {
  const { displayWidth: width, displayHeight: height } = frame;
  const planes = new Uint8Array(frame.allocationSize());
  const [{ offset, stride }] = await frame.copyTo(planes);
  return { data: planes.subarray(offset), width, height, format: 'gray', stride };
}

async function read(source: PixelSource, color: boolean): Promise<Image> {
  if (isA<HTMLImageElement>(source, 'HTMLImageElement')) await source.decode();
  if (isA<HTMLVideoElement>(source, 'HTMLVideoElement')) {
    if (source.readyState < source.HAVE_CURRENT_DATA) throw new Error('the video has no frame yet');
    // An engine that does not report rotation may hold a phone's frames on their side.
    if (!color && typeof VideoFrame !== 'undefined' && 'rotation' in VideoFrame.prototype) {
      const frame = new VideoFrame(source);
      return read(frame, color).finally(() => frame.close());
    }
  }
  return !color && isA<VideoFrame>(source, 'VideoFrame') && hasPlainLuma(source)
    ? lumaOf(source)
    : throughCanvas(source);
}

/** The pixels that a source shows now, at its own size, for `estimate` or `update`. */
export async function readPixels(source: PixelSource, options: ReadPixelsOptions = {}): Promise<Image> {
  checkOptions(options, { color: ofType('boolean') });
  if (!isRecord(source as unknown)) {
    const sources = 'a video, canvas, image, ImageBitmap or VideoFrame';
    throw new ImageError('INVALID_IMAGE', `readPixels takes ${sources}, got ${describeValue(source)}.`);
  }
  try {
    return await read(source, options.color ?? false);
  } catch (cause) {
    if (cause instanceof ImageError) throw cause;
    const isForeign = (cause as Error).name === 'SecurityError';
    const reason = isForeign ? 'it comes from another origin. Set crossOrigin, and allow it by CORS' : messageOf(cause);
    throw new ImageError('IMAGE_UNREADABLE', `${describeValue(source)} could not be read: ${reason}.`, { cause });
  }
}
