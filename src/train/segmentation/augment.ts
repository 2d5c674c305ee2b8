import type { Box } from '../../input/box.js';
import { PIXEL_BYTES, type Frame } from '../../input/image.js';
import { headAround, viewOf, visiblePart } from '../../segmentation/framing.js';
import { drawUniform, type Augmented, type Stream, type TrainingEngine } from '../../wasm/segmentation-training.js';
import type { PlannedView } from './plan.js';
import type { SegmentationSettings } from './settings.js';

/** The most that each changes at a jitter of 1: in head sizes, as a share, as a slope, or in grey levels. */
const [RISE, TILT, GAIN, CAST, SATURATION, LIFT] = [0.09, 0.1, 0.3, 0.05, 0.35, 15];

function partOf(frame: Frame, { x, y, width, height }: Box): Frame {
  return { ...frame, width, height, data: frame.data.subarray(y * frame.stride + x * PIXEL_BYTES[frame.format]) };
}

/** Draws one view of a face: the same for one seed and stream, on any worker. */
export function augment(
  engine: TrainingEngine,
  photo: Frame,
  { face, mirrored }: PlannedView,
  { jitter, sideways, wear }: SegmentationSettings,
  stream: Stream,
): Augmented {
  const draws = drawUniform(engine, { ...stream, seed: ~stream.seed }, 24).values();
  const draw = (): number => draws.next().value as number;
  const within = (limit: number): number => (2 * draw() - 1) * limit * jitter;

  const head = headAround(face.box, photo);
  const [left, right] = [0, 1].map(() => within(sideways) * head.width);
  const [top, bottom] = [0, 1].map(() => within(RISE) * head.height);
  const [x, y, width, height] = [head.x + left, head.y + top, head.width - left + right, head.height - top + bottom];
  const view = viewOf({ x, y, width, height });
  const tilt = within(TILT);
  view.rightX *= mirrored ? -1 : 1;
  view.rightY = view.rightX * tilt;
  view.downX = -view.downY * tilt;

  // Sets of tight crops hold many profiles. Cutting other faces as close keeps a border from meaning a profile.
  let frame = photo;
  if (draw() < 2 * wear && !face.mask) {
    const { box } = face;
    const margin = draw() * 0.25 * box.height;
    const kept = visiblePart(
      { x: box.x - margin, y: box.y - margin, width: box.width + 2 * margin, height: box.height + 2 * margin },
      photo,
    );
    frame = partOf(photo, kept);
    view.centreX -= kept.x;
    view.centreY -= kept.y;
  }

  const gain = 1 + within(GAIN);
  const [red, green, blue] = [0, 1, 2].map(() => gain * (1 + within(CAST)));
  const lift = Math.round(within(LIFT));
  const colours: Augmented['colours'] =
    draw() < wear / 2 ? [0, gain, gain, gain, lift] : [1 + within(SATURATION), red, green, blue, lift];
  const blur = draw() < 2 * wear ? view.downY * (2 + 5 * draw()) : 1;
  return { ...stream, frame, view, blur, colours };
}
