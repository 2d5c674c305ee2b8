// AssemblyScript for passing.ts, in the subset that both compilers take. It reads one byte, so only the passing is timed.
export const BYTES_ID = idof<Uint8Array>();

export function lastByte(frame: Uint8Array): i32 {
  return frame[frame.length - 1];
}

export function reserve(bytes: i32): usize {
  return heap.alloc(bytes);
}

export function lastByteAt(pointer: usize, length: i32): i32 {
  return load<u8>(pointer + length - 1);
}
