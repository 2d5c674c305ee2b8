// What a user's page does: a photo, then the camera in the package's worker.
import { createHeadPose } from 'headpose-forest';
import { openCamera, readPixels, trackVideo } from 'headpose-forest/browser';

async function run() {
  const photo = Object.assign(new Image(), { src: '/astronaut.jpg' });
  const [{ yaw }] = (await createHeadPose()).estimate(await readPixels(photo));
  const video = document.body.appendChild(document.createElement('video'));
  await openCamera(video);
  const tracked = await new Promise((resolve, onError) =>
    trackVideo(video, resolve, { worker: true, maxFaces: 1, onError }).catch(onError),
  );
  return { yaw, tracked: tracked.length };
}

globalThis.outcome = run().catch(String);
