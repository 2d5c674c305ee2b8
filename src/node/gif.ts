export const GIF_TAIL_BYTES = 1024;

/** sharp decodes a GIF that was cut off without complaint, so its trailer is looked for, before any padding. */
export function isCutGif(start: Buffer, end: Buffer): boolean {
  const tail = end.subarray(-GIF_TAIL_BYTES).toString('latin1');
  return start.toString('latin1', 0, 4) === 'GIF8' && !/\0;[\0\s]*$/.test(tail);
}
