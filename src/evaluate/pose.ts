import { matrixOf, RADIANS, type Angles } from '../draw/rotation.js';
import { UsageError } from '../errors.js';

export interface PoseSample {
  truth: Angles;
  /** `yawClass` is the class that won a method's vote, in degrees. */
  estimate: Angles & { yawClass?: number };
}

/** The papers' figures, with both sides rounded to the nearest 15°. Shares run from 0 to 1. */
export interface ClassScores {
  meanError: number;
  exact: number;
  within15: number;
  /** In degrees: the 13 from -90 to 90, and any other that occurs. */
  classes: number[];
  /** Counts, by true class and then by estimated class. */
  confusion: number[][];
}

/** Mean absolute errors in degrees, of whatever both the labels and the method give. */
export interface AngleErrors {
  count: number;
  yaw: number;
  pitch?: number;
  roll?: number;
  /** Of the three above. */
  mean?: number;
  /** The angle of the rotation from the estimate to the truth. */
  geodesic?: number;
}

export interface PoseScores extends AngleErrors {
  /** The share whose yaw errs by 15° or less. */
  yawWithin15: number;
  rounded: ClassScores;
  winningClass?: ClassScores;
  /** By the size of the true yaw: above `from`, up to and including `to`. */
  byYaw: (AngleErrors & { from: number; to: number })[];
  /** For each measure, the share of faces that err by at most 0°, 1°, … 90°. */
  cumulative: Partial<Record<Measure, number[]>>;
}

const MEASURES = ['yaw', 'pitch', 'roll', 'geodesic'] as const;
export type Measure = (typeof MEASURES)[number];
type Errors = Partial<Record<Measure, number>> & { yaw: number };

const CLASS_STEP = 15;
const YAW_RANGES = [0, 30, 60, 180];

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function shareWithin(errors: number[], limit: number): number {
  return errors.filter((error) => error <= limit).length / errors.length;
}

/** The short way round. */
function angleBetween(a: number, b: number): number {
  const turn = Math.abs(a - b) % 360;
  return Math.min(turn, 360 - turn);
}

export function geodesicError(a: Angles, b: Angles): number {
  const other = matrixOf(b);
  const trace = matrixOf(a).reduce((sum, value, index) => sum + value * other[index], 0);
  return Math.acos(Math.min(1, Math.max(-1, (trace - 1) / 2))) / RADIANS;
}

export function errorsOf({ truth, estimate }: PoseSample): Errors {
  const errors: Errors = { yaw: angleBetween(truth.yaw, estimate.yaw) };
  for (const axis of ['pitch', 'roll'] as const) {
    if (truth[axis] !== undefined && estimate[axis] !== undefined) {
      errors[axis] = angleBetween(truth[axis], estimate[axis]);
    }
  }
  if (errors.pitch !== undefined && errors.roll !== undefined) errors.geodesic = geodesicError(truth, estimate);
  return errors;
}

function byMeasure<Figure>(errors: Errors[], figure: (values: number[]) => Figure): Partial<Record<Measure, Figure>> {
  const columns = MEASURES.map((measure) => [measure, errors.flatMap((error) => error[measure] ?? [])] as const);
  return Object.fromEntries(columns.flatMap(([name, values]) => (values.length > 0 ? [[name, figure(values)]] : [])));
}

function meanErrors(errors: Errors[]): AngleErrors {
  const means = byMeasure(errors, mean) as Errors;
  const { yaw, pitch, roll } = means;
  const overall = pitch === undefined || roll === undefined ? {} : { mean: (yaw + pitch + roll) / 3 };
  return { count: errors.length, ...means, ...overall };
}

/** Halves round away from zero, so that a mirrored set scores the same. */
function classOf(yaw: number): number {
  const turn = Math.abs(yaw) % 360;
  const size = Math.round((turn > 180 ? turn - 360 : turn) / CLASS_STEP) * CLASS_STEP;
  return Math.sign(yaw) * size + 0;
}

function scoreClasses(yaws: [truth: number, estimate: number][]): ClassScores {
  const pairs = yaws.map((pair) => pair.map(classOf));
  const usual = Array.from({ length: 13 }, (_, index) => index * CLASS_STEP - 90);
  const classes = [...new Set([...usual, ...pairs.flat()])].sort((a, b) => a - b);
  const confusion = classes.map(() => classes.map(() => 0));
  for (const [truth, estimate] of pairs) confusion[classes.indexOf(truth)][classes.indexOf(estimate)]++;
  const errors = pairs.map(([truth, estimate]) => angleBetween(truth, estimate));
  const [exact, within15] = [shareWithin(errors, 0), shareWithin(errors, CLASS_STEP)];
  return { meanError: mean(errors), exact, within15, classes, confusion };
}

/** Scores estimates against labels. */
export function scorePose(samples: readonly PoseSample[]): PoseScores {
  const errors = samples.map(errorsOf);
  if (errors.length === 0 || !errors.every((error) => Object.values(error).every(Number.isFinite))) {
    throw new UsageError(
      'INVALID_OPTION',
      'scorePose needs one sample or more, each with finite angles on both sides.',
    );
  }
  const ranges = samples.map(({ truth }) => YAW_RANGES.slice(1).findIndex((to) => angleBetween(truth.yaw, 0) <= to));
  const byYaw = YAW_RANGES.slice(1).flatMap((to, range) => {
    const inRange = errors.filter((_, index) => ranges[index] === range);
    return inRange.length > 0 ? [{ from: YAW_RANGES[range], to, ...meanErrors(inRange) }] : [];
  });
  const cumulative = byMeasure(errors, (values) => Array.from({ length: 91 }, (_, at) => shareWithin(values, at)));
  const votes = samples.flatMap(({ truth, estimate: { yawClass } }): [number, number][] =>
    yawClass === undefined ? [] : [[truth.yaw, yawClass]],
  );
  return {
    ...meanErrors(errors),
    yawWithin15: shareWithin(
      errors.map(({ yaw }) => yaw),
      15,
    ),
    rounded: scoreClasses(samples.map(({ truth, estimate }) => [truth.yaw, estimate.yaw])),
    ...(votes.length > 0 && { winningClass: scoreClasses(votes) }),
    byYaw,
    cumulative,
  };
}
