export { varyPhoto } from './photo';
export * from './sampling';
