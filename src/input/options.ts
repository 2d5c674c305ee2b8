import { UsageError } from '../errors.js';

export interface Rule {
  accepts(value: unknown): boolean;
  /** Completes "expected …". */
  expected: string;
}

/** One rule for each option of `Options`. */
export type Rules<Options> = { [Name in keyof Options]-?: Rule };

export function numberFrom(low: number, high: number): Rule {
  return {
    accepts: (value) => typeof value === 'number' && value >= low && value <= high,
    expected: `a number from ${low} to ${high}`,
  };
}

export function integerFrom(low: number, high: number): Rule {
  return {
    accepts: (value) => Number.isInteger(value) && numberFrom(low, high).accepts(value),
    expected: `a whole number from ${low} to ${high}`,
  };
}

export function oneOf(...choices: readonly unknown[]): Rule {
  return { accepts: (value) => choices.includes(value), expected: choices.map(describeValue).join(' or ') };
}

export function ofType(type: 'string' | 'function' | 'boolean'): Rule {
  return { accepts: (value) => typeof value === type, expected: `a ${type}` };
}

export const AN_ARRAY: Rule = { accepts: Array.isArray, expected: 'an array' };

/** For values that are checked where they are used. */
export const ANYTHING: Rule = { accepts: () => true, expected: 'anything' };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60));
  if (Array.isArray(value)) return 'an array';
  return isRecord(value) || typeof value === 'function' ? Object.prototype.toString.call(value) : String(value);
}

/** Refuses unknown names and values that break their rule. `undefined` always stands for the default. */
export function checkOptions<Options extends object>(options: Options, rules: Rules<Options>, what = 'options'): void {
  if (!isRecord(options)) {
    throw new UsageError('INVALID_OPTION', `${what} must be an object, got ${describeValue(options)}.`);
  }
  for (const name of Object.keys(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new UsageError('INVALID_OPTION', `${what} has no "${name}". It takes ${Object.keys(rules).join(', ')}.`);
    }
    const value = options[name];
    const rule = rules[name as keyof Options];
    if (value !== undefined && !rule.accepts(value)) {
      throw new UsageError('INVALID_OPTION', `${name} must be ${rule.expected}, got ${describeValue(value)}.`);
    }
  }
}
