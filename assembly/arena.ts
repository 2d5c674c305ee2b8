// All memory comes from one arena. Models lie at its bottom, and each call rewinds what it took above them.
// Kernels keep no other state in globals between calls, so copying the arena moves an instance whole.

/** Readable and writable bytes after each allocation, so that a row's last vector needs no scalar tail. */
const SLACK: u64 = 64;
const PAGE_BITS: u64 = 16;
const ADDRESS_LIMIT: u64 = 0xffff0000;

let top: usize = (__heap_base + <usize>SLACK + 63) & ~63;

/** Returns `bytes` of uninitialised memory, aligned to a cache line. */
export function allocate(bytes: usize): usize {
  const start = top;
  const end = (<u64>start + <u64>bytes + SLACK + 63) & ~63;
  const missingPages = <i32>(end >> PAGE_BITS) + 1 - memory.size();
  if (end > ADDRESS_LIMIT || (missingPages > 0 && memory.grow(missingPages) < 0)) abort('out of memory');
  top = <usize>end;
  return start;
}

export function allocateZeroed(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

/** An uninitialised instance of an `@unmanaged` class. */
export function allocateStruct<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

export function arenaMark(): usize {
  return top;
}

export function arenaRewind(mark: usize): void {
  top = mark;
}
