import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import type { Extensions } from '../../sim/run/plugins.js';
import type { Cast } from '../../sim/scenarios/cast.js';
import type { MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import { namesUnder } from '../../sim/scenarios/registry.js';
import type { Scenario } from '../../sim/scenarios/scenario.js';
import { attributesOf } from '../../sim/scenarios/study.js';
import { postsOf } from '../../sim/sources/seed-posts.js';
import { emptyTables } from '../export/tables.js';
import { sqlMetrics } from '../query/sql.js';
import { checkMetric, type Questions } from './catalogue.js';
import { Focus, formulaFault, type Person } from './focus.js';
import type { History } from './history.js';
import { ownMetrics } from './own-metrics.js';

/** What is known of a run, or of an arm, for checking a metric against it. */
export interface Measurable {
  /** The name of an arm. */
  arm?: string;
  questions: Questions;
  people: Person[];
  /** The names and ids by which a post can be picked. */
  posts: string[];
  plantsVotes: boolean;
}

/** With all whom a sample could draw. */
function beforeRunning({ name: arm, scenario, cast }: { name?: string; scenario: Scenario; cast: Cast }): Measurable {
  const { interventions = [] } = scenario;
  return {
    arm,
    questions: scenario,
    people: [...new Map([...cast.characters, ...cast.pools])].flatMap(([cohort, all]) =>
      all.map(({ name, attributes }) => ({ name, cohort, attributes })),
    ),
    posts: interventions.flatMap((each) => postsOf(each)).flatMap(({ name }) => name ?? []),
    plantsVotes: interventions.some(({ plantVotes }) => plantVotes),
  };
}

export function afterRunning({ world, postIds, forum }: History, questions: Questions, arm?: string): Measurable {
  const posts = [...postIds.keys(), ...forum.posts.map(({ id }) => id)];
  return { arm, questions, people: [...world.agents.values()], posts, plantsVotes: true };
}

interface Checking {
  place: string;
  /** The metrics of plugins. */
  ownNames: string[];
  hasTranscripts: boolean;
  notice?(message: string): void;
}

/** Throws for a definition that no arm can measure, and warns of an arm that cannot. */
function checkFocus(definition: MetricDefinition, arms: Measurable[], { place, notice }: Checking): void {
  const { name, post, where, metric } = definition;
  const posts = arms.flatMap((arm) => arm.posts);
  const fault = formulaFault(definition, attributesOf(arms.flatMap(({ people }) => people)));
  if (fault) throw new InputError(`${place}: metric "${name}": ${fault}`);
  if (post && !posts.includes(post))
    throw new InputError(
      `${place}: metric "${name}": no seeded post has the name "${post}".${didYouMean(post, posts)}`,
    );
  const lacks = arms.map(({ people, posts }) => {
    const { picked, groupOf } = new Focus(new Map(people.map((person) => [person.name, person])), definition);
    if (post && !posts.includes(post)) return `no post is called "${post}"`;
    if (where && picked.size === 0) return `"where" picks nobody`;
    const groups = new Set(people.flatMap((person) => groupOf(person) ?? []));
    return metric === 'followEiIndex' && groups.size < 2
      ? 'all agents are in one group, by cohort or by "by"'
      : undefined;
  });
  if (lacks.every(Boolean)) throw new InputError(`${place}: metric "${name}" can have no value, since ${lacks[0]}.`);
  for (const [index, lack] of lacks.entries())
    if (lack) notice?.(`Arm "${arms[index]?.arm}" will have no ${name}, since ${lack}.`);
}

/** Throws unless each metric can be measured. */
export function checkOutcomes(outcomes: MetricDefinition[], arms: Measurable[], checking: Checking): void {
  const { place, ownNames, hasTranscripts, notice } = checking;
  for (const { arm, questions, plantsVotes } of arms) {
    for (const outcome of outcomes) {
      const fault = checkMetric(outcome, questions, ownNames);
      const [, sort] = (arm && fault?.startsWith('unknown') && /^(probe|label)\./.exec(outcome.metric ?? '')) || [];
      if (sort)
        throw new InputError(
          `${place}: arm "${arm}": ${fault} Every arm needs the ${sort}, with "scale" or "choices".`,
        );
      if (fault) throw new InputError(`${place}: ${fault}`);
    }
    const planted = outcomes.find(({ metric }) => metric?.startsWith('planted'));
    if (planted && !plantsVotes)
      notice?.(`${arm ? `Arm "${arm}"` : 'The scenario'} plants no votes, so it will have no ${planted.name}.`);
  }
  for (const outcome of outcomes.filter(({ metric = '' }) => !ownNames.includes(metric))) {
    const { name, where, by, of, post, metric, sql = '' } = outcome;
    if ((metric === 'reach' || /\bexposures\b/i.test(sql)) && !hasTranscripts)
      throw new InputError(`${place}: the metric "${name}" is read from transcripts, and --no-transcripts keeps none.`);
    if ((where ?? by ?? of ?? post) || (metric === 'followEiIndex' && notice)) checkFocus(outcome, arms, checking);
  }
}

/** Each query is also tried on tables with no rows, so that a slip shows before anything is paid for. */
export function checkBeforeRunning(
  outcomes: MetricDefinition[],
  planned: Parameters<typeof beforeRunning>[0][],
  extensions: Extensions,
  checking: Omit<Checking, 'ownNames'>,
): void {
  const arms = planned.map(beforeRunning);
  checkOutcomes(outcomes, arms, { ...checking, ownNames: Object.keys(ownMetrics(extensions)) });
  // A plugin's table has no columns until it has rows.
  const unknown = namesUnder(extensions.registry.features.values(), 'tables').map((name) => name.toLowerCase());
  const queries = outcomes.filter(({ sql }) => !unknown.some((name) => sql?.toLowerCase().includes(name)));
  const tables = new Map(arms.map(({ people }) => emptyTables(people)).map((each) => [JSON.stringify(each), each]));
  for (const each of tables.values()) sqlMetrics(queries, () => each);
}
