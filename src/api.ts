// What the main entry and `/bare` share.
export type { Face, HeadPose, HeadPoseOptions } from './cascade/head-pose.js';
export type { Quality } from './cascade/quality.js';
export { EngineError, HeadPoseError, ImageError, ModelError, UsageError } from './errors.js';
export type { Detection, EstimateOptions, Estimator } from './estimator/estimator.js';
export type { EstimatorOptions } from './estimator/load.js';
export type { Box } from './input/box.js';
export type { Image, PixelFormat } from './input/image.js';
export type { Source } from './model/source.js';
export type { WasmSource } from './wasm/compile.js';
export type { Angles, Pose } from './wasm/rotation.js';
