// Nothing that `/bare` imports may lead here.
import pose from '#files/cascade';
import wasm from '#files/core';
import detector from '#files/detector';

export const DEFAULT_FILES = { wasm, detector, pose };
