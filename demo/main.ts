import { onEachFrame, openCamera, readPixels } from 'headpose-forest/browser';
import { createTracker, type Tracker } from 'headpose-forest/tracking';
import { estimatorOf, type Method, type ShownFace } from './methods.js';
import { element, say, showPicture, showReadings } from './view.js';

const PHOTO_TIMING_MS = 100;

const video = element<HTMLVideoElement>('video');
const fileInput = element<HTMLInputElement>('file');
const cameraButton = element<HTMLButtonElement>('camera');
const recenterButton = element<HTMLButtonElement>('recenter');

let method: Method = 'cascade';
let photo: ImageBitmap | undefined;
let camera: { tracker: Tracker; stop(): void } | undefined;
let timings: Record<string, number> = {};

/** Timings are averaged over frames, since a browser's clock is coarser than one frame's work. */
function clock(step: string, start: number): void {
  const spent = performance.now() - start;
  timings[step] = 0.9 * (timings[step] ?? spent) + 0.1 * spent;
}

function timed(step: string, work: () => ShownFace[]): ShownFace[] {
  const start = performance.now();
  const faces = work();
  clock(step, start);
  return faces;
}

async function showPhoto(): Promise<void> {
  const [shown, chosen] = [photo, method];
  if (!shown) return;
  const [estimator, image] = [await estimatorOf(chosen), await readPixels(shown)];
  if (camera || shown !== photo || chosen !== method) return;
  const [start, faces] = [performance.now(), estimator.estimate(image)];
  // The first call also pays for warming up, so later ones are timed.
  timings = {};
  do timed('detection and pose', () => estimator.estimate(image));
  while (performance.now() - start < PHOTO_TIMING_MS);
  showPicture(shown, image, faces);
  showReadings(faces, timings);
}

/** The tracker follows the heads, and another method then looks at its boxes. */
async function showFrame(tracker: Tracker, timestamp: number): Promise<void> {
  const chosen = method;
  const estimator = chosen === 'cascade' ? undefined : await estimatorOf(chosen);
  const start = performance.now();
  const image = await readPixels(video, { color: chosen === 'segmentation' });
  if (tracker !== camera?.tracker || chosen !== method) return;
  clock('reading pixels', start);
  const tracked = timed('tracking', () => tracker.update(image, timestamp));
  const boxes = tracked.map(({ box }) => box);
  const faces = estimator ? timed(chosen, () => estimator.estimate(image, { boxes })) : tracked;
  showPicture(video, image, faces);
  showReadings(faces, timings);
}

function setCamera(next: typeof camera): void {
  camera?.stop();
  [camera, timings] = [next, {}];
  cameraButton.textContent = camera ? 'Stop camera' : 'Start camera';
  recenterButton.disabled = !camera;
}

async function toggleCamera(): Promise<void> {
  if (camera) {
    setCamera(undefined);
    return showPhoto();
  }
  const tracker = await createTracker();
  const close = await openCamera(video);
  const stopFrames = onEachFrame(video, (timestamp) => showFrame(tracker, timestamp).catch(complain));
  setCamera({ tracker, stop: () => [stopFrames, close, tracker.dispose].forEach((end) => end()) });
}

async function openPhoto(file: Blob | undefined): Promise<void> {
  if (!file) return;
  photo = await createImageBitmap(file).catch(() => {
    throw new Error('This browser cannot decode that file. Try a JPEG or a PNG.');
  });
  setCamera(undefined);
  await showPhoto();
}

function complain(error: Error): void {
  say(error.message);
}

function act(action: () => Promise<void>): void {
  say('');
  action().catch(complain);
}

cameraButton.onclick = () => {
  cameraButton.disabled = true;
  act(() => toggleCamera().finally(() => (cameraButton.disabled = false)));
};
recenterButton.onclick = () => camera?.tracker.recenter();
element('choose').onclick = () => fileInput.click();
element('cube').onchange = () => act(showPhoto);
fileInput.onchange = () => act(() => openPhoto(fileInput.files?.[0]));
element('methods').onchange = ({ target }) => {
  [method, timings] = [(target as HTMLInputElement).value as Method, {}];
  act(showPhoto);
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  act(() => openPhoto(event.dataTransfer?.files[0]));
};

act(async () => openPhoto(await (await fetch(new URL('../fixtures/astronaut.jpg', import.meta.url))).blob()));
