// training.wasm: every trainer, on the same feature code as inference.
export * from './papers';
export * from './patch-forest/training/exports';
export * from './segmentation/training/exports';
export * from './cascade/training/exports';
export * from './forest/training/exports';
export * from './detector/training/exports';
