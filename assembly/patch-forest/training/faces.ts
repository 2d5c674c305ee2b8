// Which faces a tree learns from, and how each is cropped.
import { allocate, arenaMark, arenaRewind } from '../../arena';
import { createPlane, Plane } from '../../image/plane';
import { warp } from '../../image/warp';
import { CLASSES, CROP_HEIGHT, CROP_WIDTH } from '../geometry';
import { addPatches, classOf, Samples, shuffleFront } from './samples';

/** Detectors differ most at the top of the box, which some put at the hairline and some at the brows. */
const TOP_REACH: f64 = 2.5;
/** On a turned head, a box around landmarks touches the nose and takes in the jaw up to the ear. Others stop short. */
const NOSE_REACH: f64 = 1;
const EAR_REACH: f64 = 3;

/** Lists the views in one class. A view is twice a face's index, plus 1 when it is mirrored. */
function listViews(yaws: usize, faces: i32, mirror: bool, yawClass: i32, views: usize): i32 {
  let count = 0;
  for (let view = 0; view < 2 * faces; view += mirror ? 1 : 2) {
    const yaw = load<f32>(yaws + (view >> 1) * 4);
    if (classOf(view & 1 ? -yaw : yaw) == yawClass) store<i32>(views + 4 * count++, view);
  }
  return count;
}

/** Returns an i32 for each class: the number of its views. yaws: an f32 for each face. */
export function countPatchViews(yaws: usize, faces: i32, mirror: bool): usize {
  const counts = allocate(CLASSES * 4);
  const views = allocate(faces * 8);
  for (let yawClass = 0; yawClass < CLASSES; yawClass++) {
    store<i32>(counts + yawClass * 4, listViews(yaws, faces, mirror, yawClass, views));
  }
  return counts;
}

/**
 * Draws the tree's views as i32, equally from every class that has any (Valle et al. 2016, section 3.3). A view repeats
 * only when its class has run out.
 */
export function drawPatchFaces(samples: Samples, yaws: usize, faces: i32, mirror: bool): usize {
  const wanted = samples.capacity / samples.patchesPerFace;
  const drawn = allocate(wanted * 4);
  const views = allocate(faces * 8);
  let classesLeft = 0;
  for (let yawClass = 0; yawClass < CLASSES; yawClass++) {
    if (listViews(yaws, faces, mirror, yawClass, views) > 0) classesLeft++;
  }
  for (let yawClass = 0, filled = 0; yawClass < CLASSES; yawClass++) {
    const count = listViews(yaws, faces, mirror, yawClass, views);
    if (count == 0) continue;
    for (const end = filled + (wanted - filled) / classesLeft--; filled < end;) {
      const taken = min(count, end - filled);
      shuffleFront(views, count, taken, samples.random);
      memory.copy(drawn + filled * 4, views, taken * 4);
      filled += taken;
    }
  }
  return drawn;
}

/**
 * Crops a face and adds its patches. Its box is `width` × `height`, centred (`offsetX`, `offsetY`) from the centre of
 * `source`. Each edge moves by up to `boxJitter` of the box, and the crop turns by up to `rollJitter` degrees.
 */
export function addPatchFace(
  samples: Samples,
  source: Plane,
  offsetX: f64,
  offsetY: f64,
  width: f64,
  height: f64,
  yaw: f32,
  mirrored: bool,
  boxJitter: f64,
  rollJitter: f64,
): void {
  const random = samples.random;
  const backwards = random.uniform(0, boxJitter) * Math.sin((yaw * Math.PI) / 180);
  const left = width * (random.uniform(-boxJitter, boxJitter) + backwards * (yaw > 0 ? NOSE_REACH : EAR_REACH));
  const right = width * (random.uniform(-boxJitter, boxJitter) + backwards * (yaw > 0 ? EAR_REACH : NOSE_REACH));
  const top = height * random.uniform(-boxJitter, TOP_REACH * boxJitter);
  const bottom = height * random.uniform(-boxJitter, boxJitter);
  const roll = (random.uniform(-rollJitter, rollJitter) * Math.PI) / 180;
  const across = ((mirrored ? -1 : 1) * (width + right - left)) / CROP_WIDTH;
  const down = (height + bottom - top) / CROP_HEIGHT;
  const cosine = Math.cos(roll);
  const sine = Math.sin(roll);
  const mark = arenaMark();
  const crop = createPlane(CROP_WIDTH, CROP_HEIGHT);
  const centreX = offsetX + (left + right) / 2;
  const centreY = offsetY + (top + bottom) / 2;
  warp(source, centreX, centreY, across * cosine, across * sine, -down * sine, down * cosine, crop);
  addPatches(samples, crop, mirrored ? -yaw : yaw);
  arenaRewind(mark);
}
