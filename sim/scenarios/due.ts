// Which of a scenario's interventions are due in a tick, in the form in which the engine carries them out.
import { perObject } from '../../runtime/memo.js';
import { postsOf } from '../sources/seed-posts.js';
import type { Registry } from './registry.js';
import type { Scenario } from './scenario.js';
import { actionOf, type Intervention, isDue } from './study-fields.js';

/** An intervention with each agent that it names as `agentOf` finds it. Its feature says which arguments name one. */
export function withAgents(
  each: Intervention,
  { features }: Registry,
  agentOf: (text: string) => string,
): Intervention {
  const action = actionOf(each);
  const keys = [...features.values()].flatMap(({ interventions }) => interventions?.[action]?.agents ?? []);
  if (keys.length === 0) return each;
  const args = { ...Object(each)[action] };
  for (const key of keys) if (typeof args[key] === 'string') args[key] = agentOf(args[key]);
  return { ...each, [action]: args };
}

const postsIn = perObject((intervention: Intervention) => postsOf(intervention));

/**
 * Each with its place in the scenario. All seeded posts come last, as one call of the platform's `posts`, so that they
 * meet the conditions of the tick.
 */
export function* dueAt(
  { interventions = [] }: Scenario,
  tick: number,
  registry: Registry,
  agentOf: (text: string) => string,
): Generator<{ each: Intervention; index: number }> {
  for (const [index, each] of interventions.entries()) {
    const seeds = ['post', 'posts'].includes(actionOf(each));
    if (!seeds && isDue(each, tick)) yield { each: withAgents(each, registry, agentOf), index };
  }
  const posts = interventions
    .flatMap((each) => postsIn(each).filter((post) => isDue(each, tick - (post.tick ?? 0))))
    .map(({ tick: _, ...post }) => (post.author ? { ...post, author: agentOf(post.author) } : post));
  // A scenario gives `posts` as the path of a file, and the platform takes the rows.
  if (posts.length > 0) yield { each: { posts } as object, index: interventions.length };
}
