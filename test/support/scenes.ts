// Generated video: heads cut out of photos, on a backdrop. Every picture is { data, width, height, format: 'gray' }.
import sharp from 'sharp';

export async function greyOf(photo) {
  const { data, info } = await photo.removeAlpha().greyscale().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, format: 'gray' };
}

/** The head in a row of a face table, with its face `size` pixels tall, turned clockwise by `roll` degrees. */
export async function cutOut({ image, box }, size, roll = 0) {
  const photo = await greyOf(sharp(image));
  const side = 2 * Math.ceil(0.9 * box.height);
  const square = { data: new Uint8Array(side * side).fill(110), width: side, height: side };
  paste(square, photo, side / 2 - box.x - box.width / 2, side / 2 - box.y - 0.4 * box.height, () => true);
  const raw = { width: side, height: side, channels: 1 };
  const scaled = await greyOf(sharp(square.data, { raw }).resize(Math.round((side * size) / box.height)));
  const turned = sharp(scaled.data, { raw: { ...raw, width: scaled.width, height: scaled.height } }).rotate(roll);
  return { ...(await greyOf(turned)), size, roll };
}

function paste(target, source, left, top, shows) {
  [left, top] = [Math.round(left), Math.round(top)];
  for (let y = Math.max(-top, 0); y < Math.min(source.height, target.height - top); y++) {
    for (let x = Math.max(-left, 0); x < Math.min(source.width, target.width - left); x++) {
      if (!shows(x - source.width / 2, y - source.height / 2)) continue;
      target.data[(top + y) * target.width + left + x] = source.data[y * source.width + x];
    }
  }
}

/** Draws each `{ picture, x, y }` over those before it. A cut-out head is an oval; any other picture shows whole. */
export function drawScene(backdrop, things) {
  const frame = { ...backdrop, data: Uint8Array.from(backdrop.data) };
  for (const { picture, x, y } of things) {
    const { size = Infinity, roll = 0 } = picture;
    const [cosine, sine] = [Math.cos, Math.sin].map((part) => part((roll * Math.PI) / 180) / size);
    const inOval = (across, down) =>
      ((across * cosine + down * sine) / 0.68) ** 2 + ((down * cosine - across * sine) / 0.85) ** 2 <= 1;
    paste(frame, picture, x - picture.width / 2, y - picture.height / 2, inOval);
  }
  return frame;
}

/** The face that is on a drawn head. */
export function faceOn(faces, { picture, x, y }) {
  const distance = ({ box }) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y - 0.1 * picture.size);
  return faces.find((face) => distance(face) < 0.4 * picture.size);
}

export function plainBackdrop(width, height) {
  return { data: new Uint8Array(width * height).fill(110), width, height, format: 'gray' };
}
