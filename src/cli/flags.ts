// Parsers for the values of flags.
import { InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../errors.js';
import type { Box } from '../input/box.js';

export function wrongCall(message: string): UsageError {
  return new UsageError('INVALID_OPTION', message);
}

export function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1.');
  return Number(text);
}

export function parseBox(text: string): Box | 'whole' {
  if (text === 'whole') return text;
  const [x, y, width, height, ...more] = text.split(',').map(parseNumber);
  if (more.length > 0 || !(width >= 1 && height >= 1)) {
    throw new InvalidArgumentError('Expected X,Y,W,H in pixels, with W and H at least 1, or "whole".');
  }
  return { x, y, width, height };
}

/** Takes one part of a list. */
export type Shard = <Item>(items: readonly Item[]) => Item[];

/** The parts are runs, so the outputs of shards 1 to N, joined, are the output of the whole. */
export function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError('Expected I/N, with I from 1 to N.');
  const edge = (part: number, length: number): number => Math.floor((part * length) / count);
  return (items) => items.slice(edge(index - 1, items.length), edge(index, items.length));
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export type Settings = Record<string, unknown>;

function parseSetting(text: string, earlier: Settings = {}): Settings {
  const [, name, value] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Expected NAME=VALUE.');
  try {
    return { ...earlier, [name]: JSON.parse(value) as unknown };
  } catch {
    return { ...earlier, [name]: value };
  }
}

export function setOption(what: string): Option {
  return new Option('--set <name=value>', `${what}; the value is JSON or a word; repeatable`).argParser(parseSetting);
}

export function workersOption(): Option {
  return new Option('--workers <n>', 'threads (default: one for each core)').argParser(parseCount);
}
