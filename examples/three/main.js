// A three.js head that follows the user's: npx vite examples/three
import { openCamera, trackVideo } from 'headpose-forest/browser';
import { PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { applyPose, createHead } from './head.js';

const [video, canvas, button, output] = document.querySelectorAll('video, canvas, button, output');
const renderer = new WebGLRenderer({ canvas, antialias: true });
const camera = new PerspectiveCamera(30).translateZ(6);
const head = createHead();
const scene = new Scene().add(head);

function show([face]) {
  if (face) applyPose(head, face, true);
  output.value = face ? `yaw ${face.yaw.toFixed(0)}°` : 'no face';
  renderer.render(scene, camera);
}

async function start() {
  video.style.scale = '-1 1';
  await openCamera(video);
  const tracking = await trackVideo(video, show, { worker: true, maxFaces: 1 });
  button.onclick = tracking.recenter;
}

start().catch((error) => (output.value = error.message));
