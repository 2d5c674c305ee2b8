import { encodeModel } from '../../dist/model/file.js';

/** The bytes of a copy of `model` whose arrays and settings `change` has edited, with a checksum that matches. */
export function changedModel(model, change) {
  const arrays = Object.fromEntries(Object.entries(model.arrays).map(([name, array]) => [name, array.slice()]));
  const settings = { ...model.metadata.settings };
  change(arrays, settings);
  return encodeModel({ kind: model.kind, metadata: { ...model.metadata, settings }, arrays });
}
