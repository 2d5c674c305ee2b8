import { replyWith, type Reply } from '../worker-reply.js';

/** Runs one task of a trainer's module, so that its errors keep their class and code. */
export default function run({
  module,
  name,
  input,
}: {
  module: string;
  name: string;
  input: unknown;
}): Promise<Reply<unknown>> {
  return replyWith(async () => (await import(module))[name](input));
}
