import { allocate, arenaMark, arenaRewind } from '../arena';
import { CELL, CHANNELS, computeCells } from '../features/cells';
import { Octaves } from '../image/octaves';
import { createPlane } from '../image/plane';
import { resize } from '../image/resize';
import { createHits, dropMarked, Hits, markTwins } from './hits';
import { cellRowBytes, prepareTests, REJECTED, SCAN_CELLS, Scanner, scoreSixteen } from './scan';

/** Three scales an octave. */
export const SCALE_STEP: f64 = 1.2599210498948732;
/** Level pixels around the image, so that a head which touches its edge is still in the middle of a window. */
const MARGIN: i32 = 12;
const WINDOW_PIXELS: i32 = SCAN_CELLS * CELL;


@inline
function levelSize(size: i32, step: f64): i32 {
  return <i32>ceil(size / step / CELL) * CELL + 2 * MARGIN;
}


@inline
function windowsAlong(pixels: i32): i32 {
  return max((pixels - WINDOW_PIXELS) / CELL + 1, 0);
}

/** Whether a score beats those around it. Of equal neighbours the first wins. */
@inline
function isPeak(at: usize, pitch: i32): bool {
  const score = load<i16>(at);
  const before = max(
    max(load<i16>(at - pitch - 2), load<i16>(at - pitch)),
    max(load<i16>(at - pitch + 2), load<i16>(at - 2)),
  );
  const after = max(
    max(load<i16>(at + pitch - 2), load<i16>(at + pitch)),
    max(load<i16>(at + pitch + 2), load<i16>(at + 2)),
  );
  return score > before && score >= after;
}

/** Scans the level whose pixels are `pixel` of the plane's. Returns false if the image is too small for it. */
function scanLevel(scanner: Scanner, octaves: Octaves, pixel: f64, hits: Hits): bool {
  const halvings = octaves.fitting(pixel, 2);
  const octave = octaves.at(halvings);
  const step = pixel / <f64>((<i32>1) << halvings);
  const width = levelSize(octave.width, step);
  const level = createPlane((width + 15) & ~15, levelSize(octave.height, step));
  const columns = windowsAlong(width);
  const rows = windowsAlong(level.height);
  if (step > 2 || columns == 0 || rows == 0) return false;
  resize(octave, -MARGIN * step, -MARGIN * step, step, level);
  const stride = scanner.stride;
  const rowBytes = cellRowBytes(stride);
  const cells = allocate(<usize>rowBytes * (level.height / CELL));
  computeCells(level, cells, stride, rowBytes);
  for (let row = 0; row < rows; row++) memory.fill(cells + row * rowBytes + stride * CHANNELS, 0, stride);

  // 0x8080 is all but as low as REJECTED, and can be filled by the byte.
  const pitch = ((columns + 15) & ~15) * 2 + 16;
  const border = allocate(pitch * (rows + 2) + 16);
  memory.fill(border, 0x80, pitch * (rows + 2) + 16);
  const scores = border + pitch + 16;
  const live = allocate(rows * ((columns + 15) >> 4) * 4);
  let liveEnd = live;
  for (let row = 0; row < rows; row++) {
    for (let column = 0, window = cells + row * rowBytes; column < columns; column += 16, window += 16) {
      if (!scoreSixteen(scanner, window, columns - column, scores + row * pitch + column * 2)) continue;
      store<i32>(liveEnd, row * pitch + column * 2);
      liveEnd += 4;
    }
  }

  const plane = octaves.at(0);
  for (let run = live; run < liveEnd; run += 4) {
    for (let at = load<i32>(run), end = at + 32; at < end; at += 2) {
      if (load<i16>(scores + at) == REJECTED || !isPeak(scores + at, pitch)) continue;
      const x = (((at % pitch) >> 1) * CELL + WINDOW_PIXELS / 2 - MARGIN) * pixel - <f64>plane.width / 2;
      const y = ((at / pitch) * CELL + WINDOW_PIXELS / 2 - MARGIN) * pixel - <f64>plane.height / 2;
      hits.add(x, y, scanner.headPixels * pixel, load<i16>(scores + at));
    }
  }
  return true;
}

/** Looks for heads of `size` plane pixels and then of ever larger ones, at up to `levels` scales. */
export function scanPyramid(scanner: Scanner, octaves: Octaves, size: f64, levels: i32): Hits {
  const plane = octaves.at(0);
  let pixel = size / scanner.headPixels;
  const width = levelSize(plane.width, pixel);
  const needed = ((width + 63) >> 6) << 4;
  // A wider stride serves too, and saves preparing the tests again for each part of a search.
  prepareTests(scanner, scanner.stride >= needed && scanner.stride <= 8 * needed ? scanner.stride : needed);
  // No two peaks touch, and all levels together are under four times the first.
  const hits = createHits((width / CELL) * (levelSize(plane.height, pixel) / CELL));
  const mark = arenaMark();
  for (let level = 0, previousStart = 0, fits = true; level < levels && fits; level++, pixel *= SCALE_STEP) {
    const start = hits.count;
    fits = scanLevel(scanner, octaves, pixel, hits);
    arenaRewind(mark);
    markTwins(hits, previousStart, start);
    previousStart = start;
  }
  dropMarked(hits);
  return hits;
}
