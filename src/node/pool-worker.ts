import { move, Piscina, transferableSymbol, valueSymbol } from 'piscina';
import type { Estimator } from '../estimator/estimator.js';
import type { Box } from '../input/box.js';
import type { Image } from '../input/image.js';
import { replyWith, type Reply } from '../worker-reply.js';
import { METHODS, type Method } from './methods.js';

interface PoolTask {
  /** Without one, the task only loads the models. */
  image?: Image;
  boxes?: readonly Box[];
  /** The pixels' buffer, when it was transferred. It goes back with the reply. */
  lent?: ArrayBuffer;
}

export interface PoolAnswer<Face> {
  reply: Reply<Face[]>;
  lent?: ArrayBuffer;
}

const { method, options } = Piscina.workerData as { method: Method; options: object };
let estimator: Estimator<unknown> | undefined;

export default async function run({ image, boxes, lent }: PoolTask): Promise<unknown> {
  const reply = await replyWith(async () => {
    estimator ??= await (await METHODS[method]())(options);
    return image ? estimator.estimate(image, { boxes }) : [];
  });
  const answer: PoolAnswer<unknown> = { reply, lent };
  return move({ [valueSymbol]: answer, [transferableSymbol]: lent ? [lent] : [] } as never);
}
