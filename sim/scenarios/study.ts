import { readConstitution } from '../../constitution/gate.js';
import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import { postsOf } from '../sources/seed-posts.js';
import type { Scenario } from './scenario.js';

/** Throws unless every intervention and probe names what exists. */
export function checkStudy(
  { interventions = [], probes = [], requiredParts, cohorts }: Scenario,
  { characters, communities }: { characters: Map<string, { name: string }[]>; communities: string[] },
): void {
  function exists(place: string, what: string, name: string | undefined, known: () => string[]): void {
    if (name === undefined || known().includes(name)) return;
    const remedy = didYouMean(name, known().slice(0, 10_000)) || ` There are: ${known().slice(0, 12).join(', ')}.`;
    throw new InputError(`${place}: there is no ${what} "${name}".${remedy}`);
  }
  const cohortNames = () => cohorts.map(({ name }) => name);
  const agents = () => [...characters.values()].flat().map(({ name }) => name);

  for (const [index, each] of interventions.entries()) {
    const place = `intervention ${index + 1}`;
    exists(place, 'cohort', each.set?.cohort ?? each.add ?? each.retire, cohortNames);
    exists(place, 'agent', each.message?.to ?? each.suspend?.agent, agents);
    if (each.constitution) readConstitution(each.constitution, requiredParts);
    for (const { community } of postsOf(each)) {
      exists(each.posts ?? place, 'community', community, () => communities);
    }
  }
  for (const [index, { name, cohort }] of probes.entries()) {
    exists(`probe "${name}"`, 'cohort', cohort, cohortNames);
    if (probes.findIndex((other) => other.name === name) < index)
      throw new InputError(`probe "${name}": two probes have this name. Rename one.`);
  }
}
