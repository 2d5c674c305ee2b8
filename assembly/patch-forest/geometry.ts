// The sizes of Valle et al. 2016, sections 3.2 and 3.3. src/wasm/patch-forest.ts repeats those that it checks.
export const CROP_WIDTH = 105;
export const CROP_HEIGHT = 125;
export const PATCH_SIDE = 61;
/** Under 75% of the patch. */
export const MAX_RECTANGLE_SIDE = 45;

export const CLASSES = 13;
export const CLASS_STEP = 15;
export const MAX_YAW = 90;

/** Bytes between the rows of a crop's summed-area table, and between the tables of its channels. */
export const TABLE_PITCH = ((CROP_WIDTH + 4) & ~3) * 4;
export const TABLE_BYTES = TABLE_PITCH * (CROP_HEIGHT + 1);


@inline
export function tableOffset(x: i32, y: i32): i32 {
  return y * TABLE_PITCH + x * 4;
}
