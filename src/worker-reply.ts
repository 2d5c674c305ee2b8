// Structured cloning drops an error's class and code, so workers answer with plain data.
import * as errors from './errors.js';

export type Reply<Value> = { value: Value } | { error: { name?: string; code?: string; message: string } };

type ErrorClass = new (code: never, message: string) => Error;

export async function replyWith<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    const kind = error instanceof errors.HeadPoseError ? { name: error.name, code: String(error.code) } : {};
    return { error: { ...kind, message: errors.messageOf(error) } };
  }
}

export function valueOf<Value>(reply: Reply<Value>): Value {
  if ('value' in reply) return reply.value;
  const { name = '', code, message } = reply.error;
  if (!Object.hasOwn(errors, name)) throw new errors.WorkerError('WORKER_DIED', `the worker failed: ${message}`);
  throw new (errors[name as keyof typeof errors] as ErrorClass)(code as never, message);
}
