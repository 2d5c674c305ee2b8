import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { UsageError } from '../errors.js';
import { writeFailed } from '../node/write-file.js';
import { datasetCommand } from './dataset.js';
import { evalCommand } from './eval.js';
import { inspectCommand } from './inspect.js';
import { poseCommand } from './pose.js';
import { segmentCommand } from './segment.js';
import { reportError } from './terminal.js';
import { trackCommand } from './track.js';
import { trainCommand } from './train.js';

const WRONG_CALL = 2;

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, such as head, is no failure.
  if (error.code !== 'EPIPE') reportError(writeFailed('the output', error));
  process.exit();
});
process.stderr.on('error', () => {});

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
const program = new Command('headpose')
  .description('Finds heads in photos and video, and says where each one points.')
  .version(version)
  .exitOverride();
for (const command of [
  poseCommand,
  segmentCommand,
  trackCommand,
  trainCommand,
  evalCommand,
  datasetCommand,
  inspectCommand,
]) {
  program.addCommand(command().exitOverride());
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && WRONG_CALL;
  else {
    reportError(error);
    if (error instanceof UsageError) process.exitCode = WRONG_CALL;
  }
}
