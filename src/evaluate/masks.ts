import { UsageError } from '../errors.js';
import { checkMask, checkMaskFits, MASK_CLASSES, type Mask, type MaskClass } from '../segmentation/mask.js';
import { percent, type Summary } from './summary.js';

/** Over all pixels of all masks together. Shares run from 0 to 1. */
export interface MaskScores {
  count: number;
  pixelAccuracy: number;
  /** Of the classes that either side has. */
  f1: Partial<Record<MaskClass, number>>;
  meanF1: number;
  /** Pixels, by true class and then by estimated class. */
  confusion: number[][];
}

/** Counts the pixels of `estimate` against the same pixels of `truth`, a mask of the whole photo. */
export function compareMasks(truth: Mask, estimate: Mask): number[][] {
  checkMask(truth, 'the true mask');
  checkMask(estimate, 'the estimated mask');
  checkMaskFits(estimate, truth);
  const confusion = MASK_CLASSES.map(() => MASK_CLASSES.map(() => 0));
  for (let row = 0, own = 0; row < estimate.height; row++) {
    const start = (estimate.y + row) * truth.width + estimate.x;
    for (let at = start; at < start + estimate.width; at++) confusion[truth.data[at]][estimate.data[own++]]++;
  }
  return confusion;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Scores the results of {@link compareMasks}. */
export function scoreMasks(comparisons: readonly number[][][]): MaskScores {
  if (comparisons.length === 0) throw new UsageError('INVALID_OPTION', 'scoreMasks needs one comparison or more.');
  const confusion = MASK_CLASSES.map((_, truth) =>
    MASK_CLASSES.map((_, estimate) => sum(comparisons.map((counts) => counts[truth][estimate]))),
  );
  const f1 = MASK_CLASSES.flatMap((name, part): [MaskClass, number][] => {
    const both = sum(confusion[part]) + sum(confusion.map((row) => row[part]));
    return both > 0 ? [[name, (2 * confusion[part][part]) / both]] : [];
  });
  return {
    count: comparisons.length,
    pixelAccuracy: sum(confusion.map((row, part) => row[part])) / sum(confusion.flat()),
    f1: Object.fromEntries(f1),
    meanF1: sum(f1.map(([, score]) => score)) / f1.length,
    confusion,
  };
}

export function summarizeMasks({ count, pixelAccuracy, f1, meanF1, confusion }: MaskScores): Summary[] {
  const classRow = (name: MaskClass, part: number): string[] => [
    name,
    f1[name]?.toFixed(3) ?? '',
    ...confusion[part].map((pixels) => (sum(confusion[part]) > 0 ? percent(pixels / sum(confusion[part])) : '')),
  ];
  return [
    {
      title: 'Masks',
      rows: [
        ['masks', 'pixel accuracy', 'mean F1'],
        [String(count), percent(pixelAccuracy), meanF1.toFixed(3)],
      ],
    },
    {
      title: 'Each class, and what its pixels were taken for',
      rows: [['class', 'F1', ...MASK_CLASSES], ...MASK_CLASSES.map(classRow)],
    },
  ];
}
