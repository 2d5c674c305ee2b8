import { Command } from 'commander';
import { loadModel } from '../model/file.js';
import { arrayTypeOf } from '../model/model.js';
import { modelPath } from './method.js';
import { print, printable } from './terminal.js';

async function inspect(name: string, { json }: { json?: boolean }): Promise<void> {
  const { name: file, kind, formatVersion, metadata, arrays: content } = await loadModel(modelPath(name));
  const { data, terms, settings } = metadata;
  const arrays = Object.entries(content).map(([array, values]) => ({
    name: array,
    type: arrayTypeOf(values),
    length: values.length,
    bytes: values.byteLength,
  }));
  if (json) return print(`${JSON.stringify({ file, kind, formatVersion, data, terms, settings, arrays })}\n`);
  const lines = [
    ...Object.entries({ file, kind, 'format version': formatVersion, data, terms }).map((fact) => fact.join(': ')),
    'settings:',
    ...Object.entries(settings).map(([setting, value]) => `  ${setting}: ${JSON.stringify(value)}`),
    `arrays, ${arrays.reduce((sum, { bytes }) => sum + bytes, 0)} bytes:`,
    ...arrays.map((array) => `  ${array.name}: ${array.length} × ${array.type}`),
  ];
  await print(`${lines.map(printable).join('\n')}\n`);
}

export function inspectCommand(): Command {
  return new Command('inspect')
    .description("show a model's kind, settings, training data and terms")
    .argument('<model>', "a file, or a shipped model's name")
    .option('--json', 'prints one line of JSON')
    .action(inspect);
}
