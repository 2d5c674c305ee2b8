import pMap from 'p-map';
import { checkImage, type Frame } from '../../input/image.js';
import { readImage } from '../../node/read-image.js';

/** Maps photos in a worker, with the next ones being decoded while `work` runs. */
export function mapPhotos<Photo extends { image: string }, Result>(
  photos: readonly Photo[],
  work: (frame: Frame, photo: Photo, index: number) => Result,
): Promise<Result[]> {
  const read = async (photo: Photo, index: number): Promise<Result> =>
    work(checkImage(await readImage(photo.image)), photo, index);
  return pMap(photos, read, { concurrency: 3 });
}
