import { TrainingError, UsageError } from '../../errors.js';
import { ANYTHING, checkOptions, describeValue, type Rule } from '../../input/options.js';
import { readCascade, type CascadeArrays } from '../../model/cascade.js';
import { encodeModel, loadModel } from '../../model/file.js';
import type { Source } from '../../model/source.js';
import type { FaceRow } from '../../node/face-row.js';
import { TRAINING_RULES, type TrainingOptions } from '../types.js';

export interface HeadTrainingOptions<Settings> extends TrainingOptions<Settings> {
  /** Paths of photos without faces. */
  negatives?: readonly string[];
  /** A cascade model. A cascade adds its stages to it; a detector aligns its candidates with it. */
  base?: Source;
}

export interface Base extends CascadeArrays {
  bytes: Uint8Array;
  terms: string;
}

const PATHS: Rule = {
  accepts: (value) => Array.isArray(value) && value.every((path) => typeof path === 'string'),
  expected: 'an array of paths',
};

export function checkHeadTraining(faces: readonly FaceRow[], options: HeadTrainingOptions<unknown>): void {
  checkOptions(options, { ...TRAINING_RULES, negatives: PATHS, base: ANYTHING });
  if (!Array.isArray(faces))
    throw new UsageError('INVALID_OPTION', `faces must be an array of rows, got ${describeValue(faces)}.`);
  if (faces.length === 0) throw new TrainingError('INVALID_TRAINING_DATA', 'there are no faces to train on.');
}

export async function loadBase(source: Source): Promise<Base> {
  const model = await loadModel(source, 'cascade');
  return { ...readCascade(model), bytes: encodeModel(model), terms: model.metadata.terms };
}

/** A model that holds a base's stages inherits its terms, whatever its own data allows. */
export function termsWith(base: Base | undefined, terms: string | undefined): string | undefined {
  if (!base || terms === base.terms) return terms;
  return terms === undefined ? base.terms : `${terms} From its base: ${base.terms}`;
}
