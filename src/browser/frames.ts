/**
 * Calls `handle` for each new frame of a video, with its time in milliseconds. Frames that come while it is busy are
 * skipped, so that it never lags. Returns a function that stops the calls.
 */
export function onEachFrame(video: HTMLVideoElement, handle: (timestamp: number) => unknown): () => void {
  let busy = false;
  let request = video.requestVideoFrameCallback(async function onFrame(now, { mediaTime }) {
    request = video.requestVideoFrameCallback(onFrame);
    if (busy) return;
    busy = true;
    try {
      // Some browsers give a live stream no media time.
      await handle(video.srcObject ? now : mediaTime * 1000);
    } finally {
      busy = false;
    }
  });
  return () => video.cancelVideoFrameCallback(request);
}
