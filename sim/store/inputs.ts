import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { extname, isAbsolute, join, relative } from 'node:path';
import { bundledConstitution, gated, readConstitution } from '../../constitution/gate.js';
import { InputError } from '../../runtime/errors.js';
import { ndjsonOf } from '../../runtime/ndjson.js';
import { readAtoms } from '../../souls/mining/atoms.js';
import { safeName, uniqueNamer } from '../../souls/names.js';
import type { Stage } from '../engine/stage.js';
import { type Cast, loadCast } from '../scenarios/cast.js';
import { anchored, defined, type Scenario, withPaths } from '../scenarios/scenario.js';
import { bundledArticles } from '../sources/articles.js';
import type { Layout } from './layout.js';
import { type Manifest, type StoredStage, stagesOf } from './manifest.js';

/** Copies the files of a scenario into `folder` of the run, and gives the scenario that points at the copies. */
export function storeStage(layout: Layout, folder: string, scenario: Scenario, cast: Cast): Omit<StoredStage, 'from'> {
  mkdirSync(join(layout.dir, folder), { recursive: true });
  const defaults = {
    constitution: bundledConstitution(),
    articles: cast.articles.length > 0 ? bundledArticles() : undefined,
  };
  const unique = uniqueNamer();
  const copied = withPaths({ ...defined(defaults), ...scenario }, (path, key) => {
    if (key === 'souls') return path;
    // A folder of atoms holds much else, so only what was read from it is kept.
    const copy = `${folder}/${unique(key)}${key === 'atoms' ? '.ndjson' : key === 'constitution' ? '.md' : extname(path)}`;
    if (key === 'atoms') writeFileSync(join(layout.dir, copy), ndjsonOf(readAtoms(path)));
    else copyFileSync(path, join(layout.dir, copy));
    return copy;
  });
  const cohorts = copied.cohorts.map((cohort) => {
    // Generated souls follow from the seed, and the journal holds them.
    if (cohort.generate) return cohort;
    const souls = `${folder}/souls/${safeName(cohort.name)}`;
    for (const character of cast.characters.get(cohort.name) ?? []) {
      const dir = join(layout.dir, souls, character.name);
      mkdirSync(dir, { recursive: true });
      for (const { name, text } of 'sources' in character ? character.sources : [])
        writeFileSync(join(dir, name), text);
    }
    return { ...cohort, souls };
  });
  const stored = { ...copied, communities: cast.communities, cohorts };
  return { scenario: stored, constitutionHash: cast.constitution.hash };
}

/** A stored scenario with absolute paths. Run folders are passed around, so none may point outside its own. */
export function scenarioAt({ dir, manifest }: Layout, stored: StoredStage): Scenario {
  return withPaths(anchored(stored.scenario, dir), (path) => {
    const inside = relative(dir, path);
    if (!inside.startsWith('..') && !isAbsolute(inside)) return path;
    throw new InputError(`${manifest}: it points to ${path}, outside the run folder. Restore it from a copy.`);
  });
}

/** `first` is the cast of the first stage, where the caller has it at hand. */
export function openStages(layout: Layout, manifest: Manifest, first?: Cast): [Stage, ...Stage[]] {
  const stages = stagesOf(manifest).map((stored, index): Stage => {
    const scenario = scenarioAt(layout, stored);
    const cast = () => (index === 0 && first) || loadCast(scenario, manifest.scenario.seed);
    return { from: stored.from, scenario, cast };
  });
  return stages as [Stage, ...Stage[]];
}

/** Throws unless each constitution in `inputs/` is the one that was pinned. */
export function checkConstitutions(layout: Layout, manifest: Manifest): void {
  for (const stored of stagesOf(manifest)) {
    const { constitution: path = bundledConstitution(), requiredParts } = scenarioAt(layout, stored);
    gated({ ...readConstitution(path, requiredParts), hash: stored.constitutionHash }, path);
  }
}
