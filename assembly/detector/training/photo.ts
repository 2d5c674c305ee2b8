import { cover, coverOutside, exposeAtRandom } from '../../cascade/training/degrade';
import { createPlane, Plane } from '../../image/plane';
import { Random } from '../../random';

/**
 * Gives a photo the seams, patches, borders, darkness and noise that training faces get. If only faces had them, they would be
 * what the detector learns.
 */
export function varyPhoto(plane: Plane, patched: bool, random: Random): void {
  const texture = createPlane(plane.width, plane.height);
  memory.copy(texture.data, plane.data, <usize>plane.stride * plane.height);
  for (let patch = 0; patched && patch < 12; patch++) {
    const x = plane.width * random.uniform(-0.55, 0.45);
    const y = plane.height * random.uniform(-0.55, 0.45);
    const reach = min(plane.width, plane.height) * 0.2;
    const grey = random.chance(0.3) ? 0 : random.below(256);
    const piece = random.chance(0.6) ? texture : null;
    cover(plane, x, y, x + reach * random.uniform(0.1, 1), y + reach * random.uniform(0.1, 1), piece, grey);
  }
  if (patched && random.chance(0.5)) {
    const across = plane.width * random.uniform(0.15, 0.5);
    const down = plane.height * random.uniform(0.15, 0.5);
    coverOutside(plane, -across, -down, across, down, null);
  }
  exposeAtRandom(plane, random);
}
