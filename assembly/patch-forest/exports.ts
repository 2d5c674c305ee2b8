export { computeChannels, integralImages } from '../features/channels';
export { tablePitch } from '../features/integral';
export { estimatePatchYaw } from './estimate';
export { createPatchForest, unpackPatchForest } from './forest';
export { collectVotes } from './walk';
