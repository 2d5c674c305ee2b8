import type { FaceRow } from '../face-row.js';
import { readAflw2000 } from './aflw2000.js';
import { readCelebAMask } from './celebamask.js';
import { readFasseg } from './fasseg.js';
import type { DatasetOptions } from './files.js';
import { readPointing04 } from './pointing04.js';
import { readWider } from './wider.js';

/** Readers for public data sets, each unpacked as it is distributed. */
export const DATASETS = {
  pointing04: readPointing04,
  fasseg: readFasseg,
  aflw2000: readAflw2000,
  wider: readWider,
  celebamask: readCelebAMask,
} satisfies Record<string, (folder: string, options?: DatasetOptions) => Promise<FaceRow[]>>;
