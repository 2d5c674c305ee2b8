export { chooseScales, createBooster, growTree, refitLeaves } from './boosting';
export { createLayout } from './proposals';
export { appendSamples, createSamples } from './samples';
