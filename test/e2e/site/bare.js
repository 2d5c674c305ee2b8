import { createHeadPose } from 'headpose-forest/bare';
import { readPixels } from 'headpose-forest/browser/bare';
import { drawFaces } from 'headpose-forest/draw';

Object.assign(globalThis, { createHeadPose, readPixels, drawFaces });
