import { VideoError } from '../../errors.js';

export interface TimedFrame {
  /** Upright. */
  image: { data: Uint8Array; width: number; height: number; format: 'rgb' };
  /** Milliseconds from the start. */
  timestamp: number;
  /** How many frames the video has, if its format says. */
  frameCount?: number;
}

export function unreadableVideo(path: string, reason: string): VideoError {
  return new VideoError('VIDEO_UNREADABLE', `${path} could not be read: ${reason}.`);
}
