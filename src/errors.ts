/** Every error that this package throws. `code` is stable; the message is for people. */
export class HeadPoseError<Code extends string = string> extends Error {
  override name = 'HeadPoseError';

  constructor(
    readonly code: Code,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A call that cannot be right, whatever the image. */
export class UsageError extends HeadPoseError<'INVALID_OPTION' | 'INVALID_BOX' | 'NO_DETECTOR' | 'DISPOSED'> {
  override name = 'UsageError';
}

export class ImageError extends HeadPoseError<
  'INVALID_IMAGE' | 'IMAGE_TOO_LARGE' | 'IMAGE_UNREADABLE' | 'IMAGE_UNSUPPORTED' | 'INVALID_MASK'
> {
  override name = 'ImageError';
}

export class ModelError extends HeadPoseError<
  'NOT_A_MODEL' | 'MODEL_CORRUPT' | 'MODEL_TOO_NEW' | 'MODEL_TOO_LARGE' | 'WRONG_MODEL_KIND'
> {
  override name = 'ModelError';
}

/** A model or the WebAssembly module could not be fetched, compiled or run. */
export class EngineError extends HeadPoseError<'LOAD_FAILED' | 'INVALID_WASM' | 'NO_SIMD' | 'OUT_OF_MEMORY'> {
  override name = 'EngineError';
}

export class TrainingError extends HeadPoseError<'INVALID_TRAINING_DATA'> {
  override name = 'TrainingError';
}

export class TableError extends HeadPoseError<
  'TABLE_UNREADABLE' | 'INVALID_TABLE' | 'TABLE_TOO_LARGE' | 'INVALID_DATASET'
> {
  override name = 'TableError';
}

export class OutputError extends HeadPoseError<'WRITE_FAILED'> {
  override name = 'OutputError';
}

export class VideoError extends HeadPoseError<'VIDEO_UNREADABLE' | 'NO_FFMPEG' | 'CAMERA_DENIED' | 'NO_CAMERA'> {
  override name = 'VideoError';
}

export class WorkerError extends HeadPoseError<'QUEUE_FULL' | 'CANCELLED' | 'WORKER_DIED'> {
  override name = 'WorkerError';
}

export function messageOf(error: unknown): string {
  const message = (error as Partial<Error> | undefined)?.message;
  return message ?? String(error);
}
