import { Piscina } from 'piscina';
import type { Estimator } from '../estimator/estimator.js';
import type { Box } from '../input/box.js';
import type { Image } from '../input/image.js';
import { replyWith, type Reply } from '../worker-reply.js';
import { METHODS, type Method } from './methods.js';

export interface PoolTask {
  /** Without one, the task only loads the models. */
  image?: Image;
  boxes?: readonly Box[];
}

const { method, options } = Piscina.workerData as { method: Method; options: object };
let estimator: Estimator<unknown> | undefined;

export default function run({ image, boxes }: PoolTask): Promise<Reply<unknown[]>> {
  return replyWith(async () => {
    estimator ??= await (await METHODS[method]())(options);
    return image ? estimator.estimate(image, { boxes }) : [];
  });
}
