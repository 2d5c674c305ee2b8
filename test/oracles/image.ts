// Plain versions of assembly/image/. A plane is { data, width, height }.

export function planeOf(width, height, value) {
  const data = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data[y * width + x] = value(x, y);
  return { data, width, height };
}

export function pixelAt({ data, width, height }, x, y) {
  return data[Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)];
}

export function toGrey({ data, width, height, format, stride }) {
  const bytes = format === 'gray' ? 1 : format.length;
  const [red, green, blue] = [...'rgb'].map((colour) => (bytes === 1 ? 0 : format.indexOf(colour)));
  return planeOf(width, height, (x, y) => {
    const at = y * stride + x * bytes;
    return (77 * data[at + red] + 150 * data[at + green] + 29 * data[at + blue]) >> 8;
  });
}

/** Pixel centres lie on whole numbers. */
function bilinear(plane, x, y) {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const along = (row) => pixelAt(plane, left, row) * (left + 1 - x) + pixelAt(plane, left + 1, row) * (x - left);
  return Math.round(along(top) * (top + 1 - y) + along(top + 1) * (y - top));
}

export function warp(source, [offsetX, offsetY, rightX, rightY, downX, downY], width, height) {
  return planeOf(width, height, (column, row) => {
    const [across, down] = [column - (width - 1) / 2, row - (height - 1) / 2];
    const x = (source.width - 1) / 2 + offsetX + across * rightX + down * downX;
    return bilinear(source, x, (source.height - 1) / 2 + offsetY + across * rightY + down * downY);
  });
}

/** Rows are placed to an eighth of a pixel. */
export function resize(source, left, top, step, width, height) {
  const rowOf = (y) => Math.round(Math.round(128 * (top + (y + 0.5) * step - 0.5)) / 16) / 8;
  return planeOf(width, height, (x, y) => bilinear(source, left + (x + 0.5) * step - 0.5, rowOf(y)));
}
