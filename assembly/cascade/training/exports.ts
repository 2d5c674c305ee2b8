export { alignScene, copyFeatures, createRandom, randomBelow, sampleStage, sceneError, sceneHead, sceneTruth } from './sampling';
export { plainScene, variedScene } from './scene';
