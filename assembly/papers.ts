// papers.wasm: the two papers' methods and their features, with the core for detection.
export * from './core';
export * from './patch-forest/exports';
export * from './segmentation/exports';
