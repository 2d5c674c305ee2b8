export { requirePeer } from '../adapters/adapter.js';
export { compare } from './compare.js';
export { asyncContender, contender, type Contender, type Facts, type Skipped } from './contender.js';
export { dataFolder, fixture, temporaryFile, temporaryFolder } from './inputs.js';
export { nativePeer, peer } from './peer.js';
export { benchFile, inNewProcess } from './process.js';
export { record } from './results.js';
