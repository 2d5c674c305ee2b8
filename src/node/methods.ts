/** Each method's factory, imported when it is first used. */
export const METHODS = {
  cascade: async () => (await import('../index.js')).createHeadPose,
  'patch-forest': async () => (await import('../patch-forest/index.js')).createPatchForest,
  segmentation: async () => (await import('../segmentation/index.js')).createSegmenter,
};

export type Method = keyof typeof METHODS;
type Factory<Name extends Method> = Awaited<ReturnType<(typeof METHODS)[Name]>>;
export type OptionsOf<Name extends Method> = NonNullable<Parameters<Factory<Name>>[0]>;
export type FaceOf<Name extends Method> = ReturnType<Awaited<ReturnType<Factory<Name>>>['estimate']>[number];
