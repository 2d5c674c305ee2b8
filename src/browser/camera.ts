import { messageOf, VideoError } from '../errors.js';

const WEBCAM = { facingMode: 'user', width: { ideal: 640 }, height: { ideal: 480 } };
const CAUSES: Record<string, string | undefined> = {
  NotFoundError: 'this device has no camera',
  NotReadableError: 'another program is using it',
  OverconstrainedError: 'no camera meets the constraints',
};

async function cameraStream(constraints: MediaTrackConstraints): Promise<MediaStream> {
  if (!navigator.mediaDevices) {
    throw new VideoError('NO_CAMERA', 'browsers give the camera only to pages on https or localhost.');
  }
  try {
    return await navigator.mediaDevices.getUserMedia({ video: constraints });
  } catch (cause) {
    const { name } = cause as Error;
    if (name === 'NotAllowedError') {
      throw new VideoError('CAMERA_DENIED', "the camera was denied. Allow it in the site's settings.", { cause });
    }
    throw new VideoError('NO_CAMERA', `the camera did not start: ${CAUSES[name] ?? messageOf(cause)}.`, { cause });
  }
}

/** Plays the camera in `video`, by default the front one at 640×480. Resolves to a function that turns it off. */
export async function openCamera(
  video: HTMLVideoElement,
  constraints: MediaTrackConstraints = WEBCAM,
): Promise<() => void> {
  const stream = await cameraStream(constraints);
  function close(): void {
    for (const track of stream.getTracks()) track.stop();
    if (video.srcObject === stream) video.srcObject = null;
  }
  try {
    await Object.assign(video, { srcObject: stream, muted: true, playsInline: true }).play();
    return close;
  } catch (cause) {
    close();
    throw new VideoError('NO_CAMERA', `the camera did not play: ${messageOf(cause)}.`, { cause });
  }
}
