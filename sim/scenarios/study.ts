import type { Setup } from '../../agents/kit/feature.js';
import { readConstitution } from '../../constitution/gate.js';
import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import type { Character, Particulars } from '../../souls/soul.js';
import { postsOf } from '../sources/seed-posts.js';
import { featuresOf } from './platform.js';
import type { Registry } from './registry.js';
import { conditionsIn, embedderOf, type Scenario } from './scenario.js';
import { readWording, wordingOf } from './wording.js';

export function readsArticles(scenario: Scenario, registry: Registry): boolean {
  return (
    scenario.cohorts.some(({ kind }) => registry.kinds.get(kind)?.readsArticles) ||
    featuresOf(scenario, registry).some((feature) =>
      conditionsIn(scenario).some(({ values }) => feature.readsArticles?.(values)),
    )
  );
}

/** An attribute that is a number for some agents and a text for others counts as a text. */
export function attributesOf(people: Iterable<Particulars>): Setup['attributes'] {
  const types = new Map<string, 'number' | 'string' | 'boolean'>();
  for (const { attributes = {} } of people) {
    for (const [name, value] of Object.entries(attributes)) {
      const type = typeof value as 'number' | 'string' | 'boolean';
      types.set(name, (types.get(name) ?? type) === type ? type : 'string');
    }
  }
  return types;
}

/** Throws unless every intervention, probe, formula and sentence names what exists. */
export function checkStudy(
  scenario: Scenario,
  registry: Registry,
  { characters, communities }: { characters: Map<string, Character[]>; communities: string[] },
): void {
  const { interventions = [], probes = [], labels = [], requiredParts, cohorts } = scenario;
  const postNames: string[] = [];
  function exists(place: string, what: string, name: string | undefined, known: () => string[]): void {
    if (name === undefined || known().includes(name)) return;
    const remedy =
      didYouMean(name, known().slice(0, 10_000)) || ` There are: ${known().slice(0, 12).join(', ') || 'none'}.`;
    throw new InputError(`${place}: there is no ${what} "${name}".${remedy}`);
  }
  const cohortNames = () => cohorts.map(({ name }) => name);
  const agents = () => [...characters.values()].flat().map(({ name }) => name);

  for (const [index, each] of interventions.entries()) {
    const place = `intervention ${index + 1}`;
    exists(place, 'cohort', each.set?.cohort ?? each.add ?? each.retire, cohortNames);
    exists(place, 'agent', each.message?.to ?? each.suspend?.agent, agents);
    if (each.constitution) readConstitution(each.constitution, requiredParts);
    for (const { community, name, title, body, author, by } of postsOf(each)) {
      if (name) postNames.push(name);
      if (!title && !body) throw new InputError(`${each.posts ?? place}: a post needs a "title" or a "body".`);
      if (author && by) throw new InputError(`${each.posts ?? place}: a post has "author" and "by". Keep one.`);
      if (community && communities.length === 0)
        throw new InputError(`${each.posts ?? place}: this platform has no communities. Leave out "community".`);
      exists(each.posts ?? place, 'community', community, () => communities);
    }
  }
  for (const [index, { name, cohort }] of probes.entries()) {
    exists(`probe "${name}"`, 'cohort', cohort, cohortNames);
    if (probes.findIndex((other) => other.name === name) < index)
      throw new InputError(`probe "${name}": two probes have this name. Rename one.`);
  }
  for (const { name, of } of labels)
    exists(`label "${name}"`, 'probe', /^probe\.(.*)/.exec(of)?.[1], () => probes.map((probe) => probe.name));
  for (const { wording, place } of [
    { ...scenario, place: 'wording' },
    ...cohorts.map((each) => ({ ...each, place: `cohort "${each.name}": wording` })),
  ])
    if (wording) readWording(wording, wordingOf(registry), place);
  const setup = {
    conditions: conditionsIn(scenario),
    interventions,
    postNames,
    attributes: attributesOf([...characters.values()].flat()),
    labels: new Map(
      labels.filter(({ of }) => of === 'posts').map(({ name, scale }) => [name, scale ? 'number' : 'string'] as const),
    ),
    hasEmbedder: Boolean(embedderOf(scenario)),
  };
  for (const feature of featuresOf(scenario, registry))
    for (const fault of feature.check?.(setup) ?? []) throw new InputError(fault);
}
