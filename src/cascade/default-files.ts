import type { MethodFiles } from '../estimator/load.js';

/** Bundlers find these by their form. Nothing that `/bare` imports may lead here. */
export function defaultFiles(): NonNullable<MethodFiles<unknown>['defaults']> {
  return {
    wasm: new URL('../../wasm/core.wasm', import.meta.url),
    detector: new URL('../../models/detector.hpf', import.meta.url),
    pose: new URL('../../models/cascade.hpf', import.meta.url),
  };
}
