import { isRecord } from './input/options.js';
import type { EstimatorOptions } from './estimator/load.js';

/** The same options in a form that a worker can receive: a `URL` cannot be cloned. `locate` rewrites each address. */
export function cloneableOptions<Options extends EstimatorOptions>(
  options: Options,
  locate: (address: string | URL) => string = String,
): Options {
  const plain = (source: unknown): unknown =>
    typeof source === 'string' || source instanceof URL ? locate(source) : source;
  const { wasm, models } = options;
  return {
    ...options,
    wasm: plain(wasm),
    models: isRecord(models)
      ? Object.fromEntries(Object.entries(models).map(([role, source]) => [role, plain(source)]))
      : models,
  };
}
