import { TrainingError } from '../../errors.js';
import { cascadeArrays } from '../../model/cascade.js';
import { MAX_STAGES } from '../../model/stages.js';
import type { FaceRow } from '../../node/face-row.js';
import { WINDOW_FEATURES } from '../../wasm/stages.js';
import { heldOutPhotos, loadHeads, presentTiles, shared, urnByPose } from '../heads/load-heads.js';
import { checkHeadTraining, loadBase, termsWith, type HeadTrainingOptions } from '../heads/options.js';
import { createSampleTable } from '../heads/sample-table.js';
import { TrainingRun } from '../run.js';
import { trainJudges } from './judges.js';
import { CASCADE_RULES, cascadeDefaults, planStage, type CascadeSettings } from './settings.js';
import { reportValidation, trainStage, type CascadeRun } from './stages.js';

export type { CascadeSettings };

/** How much more often rare poses are drawn; see `urnByPose`. */
const RARITY = 0.45;

/** With a base, its estimates stand in for a pitch or roll that the rows leave out. */
function checkAngles(faces: readonly FaceRow[], hasBase: boolean): void {
  const needed = hasBase ? (['yaw'] as const) : (['yaw', 'pitch', 'roll'] as const);
  for (const face of faces) {
    const missing = needed.find((angle) => !Number.isFinite(face[angle]));
    if (!missing) continue;
    const needs = 'A cascade needs yaw, pitch and roll, or yaw alone when it adds to a base.';
    throw new TrainingError('INVALID_TRAINING_DATA', `${face.origin ?? face.image} has no ${missing}. ${needs}`);
  }
}

/** Trains a pose cascade, or with `base` adds stages to one. Resolves to the model file's bytes. */
export async function trainCascade(
  faces: readonly FaceRow[],
  options: HeadTrainingOptions<CascadeSettings> = {},
): Promise<Uint8Array> {
  checkHeadTraining(faces, options);
  const base = options.base === undefined ? undefined : await loadBase(options.base);
  checkAngles(faces, base !== undefined);
  const defaults = cascadeDefaults(faces.length, base !== undefined);
  const run: CascadeRun = new TrainingRun(
    { kind: 'cascade', defaults, rules: CASCADE_RULES, worker: new URL('./worker.js', import.meta.url) },
    { ...options, terms: termsWith(base, options.terms) },
  );
  const { settings, seed, checkpoint } = run;
  const stages = [...(base?.stages ?? [])];
  const [inherited, count] = [stages.length, stages.length + settings.stages];
  if (count > MAX_STAGES)
    throw new TrainingError(
      'INVALID_TRAINING_DATA',
      `a cascade has at most ${MAX_STAGES} stages, and this one would have ${count}.`,
    );
  try {
    // A base brings judges that have seen far more faces.
    const negatives = base ? undefined : (options.negatives ?? []);
    const { tiles, backgrounds } = await loadHeads(run, faces, { negatives, base: base?.bytes });
    const heldPhotos = heldOutPhotos(faces, settings.validation);
    const [held, kept] = [true, false].map((side) =>
      presentTiles(tiles).filter((index) => heldPhotos.has(faces[index].image) === side),
    );
    const source = { tiles, urn: urnByPose(tiles, kept, RARITY), hardship: 1, seed };
    checkpoint.dependOn(source.urn);
    if (base) {
      checkpoint.dependOn(base.bytes);
      await reportValidation(run, 'base', tiles, held, stages);
    }

    const table = createSampleTable(2 * settings.samples, WINDOW_FEATURES);
    for (let index = inherited; index < count; index++) {
      const name = `stage ${index + 1} of ${count}`;
      const plan = planStage(index, count, inherited, settings);
      const samples = settings.samples * (index === count - 1 ? 2 : 1);
      stages.push(
        await checkpoint.step(name, () => trainStage(run, { name, source, earlier: stages, plan, table, samples })),
      );
      await reportValidation(run, name, tiles, held, stages);
    }
    if (base) return run.encode(cascadeArrays({ ...base, stages }));

    const urn = shared(backgrounds ? presentTiles(backgrounds) : []);
    const empty = backgrounds && urn.length > 0 ? { ...source, tiles: backgrounds, urn } : undefined;
    const judges = await checkpoint.step('judges', () =>
      trainJudges(run, { source, backgrounds: empty, stages, table }),
    );
    return run.encode(cascadeArrays({ stages, judgedAfter: count, ...judges }));
  } finally {
    await run.close();
  }
}
