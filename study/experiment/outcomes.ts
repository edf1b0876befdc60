import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import { attributesOf } from '../../sim/scenarios/study.js';
import { postsOf } from '../../sim/sources/seed-posts.js';
import { checkMetric, definitionOf } from '../analysis/catalogue.js';
import { Focus, formulaFault, type MetricDefinition } from '../analysis/focus.js';
import { ownMetrics } from '../analysis/own-metrics.js';
import type { Arm, Design } from './design.js';

/** A design's metrics in order, each as its definition if it has one. */
export function outcomesOf({ metrics, definitions = [] }: Pick<Design, 'metrics' | 'definitions'>): MetricDefinition[] {
  return metrics.map((name) => definitions.find((each) => each.name === name) ?? definitionOf(name));
}

/** With all whom a sample could draw. */
function peopleIn({ cast }: Arm) {
  const cohorts = new Map([...cast.characters, ...cast.pools]);
  return [...cohorts].flatMap(([cohort, all]) => all.map(({ name, attributes }) => ({ name, cohort, attributes })));
}

const postNamesIn = ({ scenario }: Arm) =>
  (scenario.interventions ?? []).flatMap(postsOf).flatMap(({ name }) => name ?? []);

/** Throws for a definition that no arm can measure, and warns of an arm that cannot. */
function checkFocus(definition: MetricDefinition, arms: Arm[], place: string, notice: (message: string) => void): void {
  const { name, post, where, metric } = definition;
  const [people, posts] = [arms.map(peopleIn), arms.map(postNamesIn)];
  const fault = formulaFault(definition, attributesOf(people.flat()));
  if (fault) throw new InputError(`${place}: metric "${name}": ${fault}`);
  if (post && !posts.flat().includes(post))
    throw new InputError(
      `${place}: metric "${name}": no seeded post has the name "${post}".${didYouMean(post, posts.flat())}`,
    );
  const lacks = people.map((all, index) => {
    const { picked, groupOf } = new Focus(new Map(all.map((person) => [person.name, person])), definition);
    if (post && !posts[index]?.includes(post)) return `no post is called "${post}"`;
    if (where && picked.size === 0) return `"where" picks nobody`;
    const groups = new Set(all.flatMap((person) => groupOf(person) ?? []));
    return metric === 'followEiIndex' && groups.size < 2
      ? 'all agents are in one group, by cohort or by "by"'
      : undefined;
  });
  if (lacks.every(Boolean)) throw new InputError(`${place}: metric "${name}" can have no value, since ${lacks[0]}.`);
  for (const [index, lack] of lacks.entries())
    if (lack) notice(`Arm "${arms[index]?.name}" will have no ${name}, since ${lack}.`);
}

export function checkOutcomes(
  design: Design,
  place: string,
  hasTranscripts: boolean,
  notice: (message: string) => void,
): void {
  const ownNames = Object.keys(ownMetrics(design.extensions));
  const outcomes = outcomesOf(design);
  for (const { name, scenario } of design.arms) {
    for (const outcome of outcomes) {
      const fault = checkMetric(outcome, scenario.probes, ownNames);
      if (!fault) continue;
      throw new InputError(
        outcome.metric.startsWith('probe.') && fault.startsWith('unknown')
          ? `${place}: arm "${name}": ${fault} Every arm needs the probe, with "scale" or "choices".`
          : `${place}: ${fault}`,
      );
    }
    const planted = outcomes.find(({ metric }) => metric.startsWith('planted'));
    if (planted && !scenario.interventions?.some(({ plantVotes }) => plantVotes))
      notice(`Arm "${name}" plants no votes, so it will have no ${planted.name}.`);
  }
  for (const outcome of outcomes.filter(({ metric }) => !ownNames.includes(metric))) {
    if (outcome.metric === 'reach' && !hasTranscripts)
      throw new InputError(`${place}: reach is read from transcripts. Leave out --no-transcripts.`);
    const { where, by, of, post, metric } = outcome;
    if ((where ?? by ?? of ?? post) || metric === 'followEiIndex') checkFocus(outcome, design.arms, place, notice);
  }
}
