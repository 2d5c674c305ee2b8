// A conditional random field on the labels, solved by mean field (Krähenbühl and Koltun 2011). Its unary term is
// learned: rounds of boosted trees, each reading the last round's probabilities (auto-context, Tu 2008).
import { allocate, allocateStruct } from '../arena';
import { Context, createContext, describeContext } from './context';
import { createField, Field, softmax } from './field';
import { addForest, Forest } from './forest';
import { Scene, smooth } from './scene';

const MEAN_FIELD_STEPS = 2;
/** The score that a class gains where all the neighbours of like colour have it. */
const POTTS_WEIGHT: i16 = 32;
const POTTS_REACH: f32 = 3;
const POTTS_CONTRAST: f32 = 20;


@unmanaged
export class Crf {
  context: Context;
  /** Each node's address among the context planes. */
  sites: usize;
  unary: Field;
  probabilities: Field;
}

/** `maps` is on the scene's grid, and is left as it is. */
export function createCrf(scene: Scene, maps: Field): Crf {
  const crf = allocateStruct<Crf>();
  crf.context = createContext(scene);
  crf.sites = allocate(maps.width * maps.height * 4);
  for (let y = 0, site = crf.sites; y < maps.height; y++) {
    for (let x = 0; x < maps.width; x++, site += 4) store<usize>(site, crf.context.site(x, y));
  }
  crf.unary = createField(maps.width, maps.height);
  memory.fill(crf.unary.data, 0, maps.bytes);
  crf.probabilities = createField(maps.width, maps.height);
  memory.copy(crf.probabilities.data, maps.data, maps.bytes);
  return crf;
}

/** Adds one round of trees to the unary term. */
export function refineUnary(crf: Crf, trees: Forest): void {
  const unary = crf.unary;
  describeContext(crf.context, crf.probabilities);
  addForest(trees, crf.sites, unary.width * unary.height, unary.data);
  const target = crf.probabilities.data;
  for (let at: usize = 0, end = unary.bytes; at < end; at += 16)
    v128.store(target + at, softmax(v128.load(unary.data + at)));
}

/** Applies the contrast-sensitive Potts term, and returns the marginals. */
export function solveMeanField(crf: Crf): Field {
  const marginals = crf.probabilities;
  const unary = crf.unary.data;
  const weight = i16x8.splat(POTTS_WEIGHT * 2);
  for (let step = 0; step < MEAN_FIELD_STEPS; step++) {
    smooth(crf.context.scene, marginals, POTTS_REACH, POTTS_CONTRAST, marginals);
    for (let at: usize = 0, end = marginals.bytes; at < end; at += 16) {
      const support = i16x8.q15mulr_sat_s(v128.load(marginals.data + at), weight);
      v128.store(marginals.data + at, softmax(i16x8.add_sat_s(v128.load(unary + at), support)));
    }
  }
  return marginals;
}
