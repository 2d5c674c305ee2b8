// Structured cloning drops an error's class and code, so workers answer with plain data.
import { EngineError, HeadPoseError, ImageError, messageOf, ModelError, UsageError, WorkerError } from './errors.js';

export type Reply<Value> = { value: Value } | { error: { name?: string; code?: string; message: string } };

const CLASSES = { EngineError, ImageError, ModelError, UsageError };

export async function replyWith<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    const kind = error instanceof HeadPoseError ? { name: error.name, code: String(error.code) } : {};
    return { error: { ...kind, message: messageOf(error) } };
  }
}

export function valueOf<Value>(reply: Reply<Value>): Value {
  if ('value' in reply) return reply.value;
  const { name = '', code, message } = reply.error;
  if (!Object.hasOwn(CLASSES, name)) throw new WorkerError('WORKER_DIED', `the worker failed: ${message}`);
  throw new CLASSES[name as keyof typeof CLASSES](code as never, message);
}
