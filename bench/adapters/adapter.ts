import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const PEERS = new URL('../peers/', import.meta.url);

/** Loads a package that `npm install --prefix bench/peers` installed. */
export const requirePeer = createRequire(PEERS);

export function peerFile(path: string): string {
  return fileURLToPath(new URL(`node_modules/${path}`, PEERS));
}

export interface RgbImage {
  data: Uint8Array;
  width: number;
  height: number;
  format: 'rgb';
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** In this project's signs. */
export interface Face {
  box: Box;
  yaw?: number;
  pitch?: number;
  roll?: number;
}

/** A library behind one call: pixels in, every face's box and pose out. */
export type Estimate = (image: RgbImage) => Face[] | Promise<Face[]>;
