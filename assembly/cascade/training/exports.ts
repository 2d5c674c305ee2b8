export * from './sampling';
export { plainScene, variedScene } from './scene';
