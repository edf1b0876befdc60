import { isDeepStrictEqual } from 'node:util';
import { type Instant, MINUTE } from '../../runtime/clock.js';
import { communitiesOf } from '../../souls/slug.js';
import type { Character } from '../../souls/soul.js';
import type { Cast } from '../scenarios/cast.js';
import type { Scenario } from '../scenarios/scenario.js';
import { givenFollows, givenPosts } from './beginnings.js';
import { resubscribing } from './subscriptions.js';
import type { World, WorldEvent } from './world.js';

/** A scenario, from a tick on. A plain run has one revision; each fork adds another. */
export interface ScenarioRevision {
  from: number;
  scenario: Scenario;
  /** Reads the souls and the constitution. It is called only when the revision, or the one after it, opens. */
  cast(): Cast;
  /** The settings that a change named, whether or not the scenario before had the same value. */
  restates?: readonly string[];
}

/** The events that bring the world in line with a revision: only what differs from the revision before. Apply each as it comes. */
export function* openingEvents(
  world: World,
  at: Instant,
  revision: ScenarioRevision,
  before?: Cast,
): Generator<WorldEvent> {
  const { communities } = world.network;
  const cast = revision.cast();
  const isRestored = revision.restates?.includes('constitution') && world.constitution.hash !== cast.constitution.hash;
  if (isRestored || !isDeepStrictEqual(cast.constitution, before?.constitution))
    yield {
      type: 'constitution',
      constitution: { ...cast.constitution, version: (world.constitution.version ?? 0) + 1 },
    };
  for (const slug of cast.communities) if (!communities.has(slug)) yield { type: 'community', slug };

  if (!isDeepStrictEqual(cast.articles, before?.articles ?? [])) yield { type: 'articles', articles: cast.articles };
  for (const cohort of new Set([...cast.atoms.keys(), ...(before?.atoms.keys() ?? [])])) {
    const atoms = cast.atoms.get(cohort);
    if (!isDeepStrictEqual(atoms, before?.atoms.get(cohort))) yield { type: 'atoms', cohort, atoms: atoms ?? [] };
  }

  const earlier = new Map<string, Character>();
  for (const characters of before?.characters.values() ?? [])
    for (const each of characters) earlier.set(each.name, each);
  const linked: [now: Character, was?: Character][] = [];
  const posters: Character[] = [];
  for (const [cohort, characters] of cast.characters) {
    for (const character of characters) {
      const { name: agent, soul, memory } = character;
      const was = earlier.get(agent);
      earlier.delete(agent);
      if (character.follows || was?.follows) linked.push([character, was]);
      if (!world.agents.has(agent)) {
        if (character.posts) posters.push(character);
        const own = communitiesOf(soul).filter((slug) => communities.has(slug));
        yield { type: 'joined', agent, cohort, communities: own, soul, memory };
        continue;
      }
      // An agent keeps what it has become, unless its file was changed.
      const edits = { ...(!isDeepStrictEqual(soul, was?.soul) && { soul }), ...(memory !== was?.memory && { memory }) };
      if (edits.soul) yield* resubscribing(world, agent, soul, at);
      if (Object.keys(edits).length > 0 || world.agent(agent).cohort !== cohort)
        yield { type: 'edited', agent, cohort, ...edits };
    }
  }
  for (const agent of earlier.keys()) yield { type: 'retired', agent };

  // A fork's newcomers cannot be put into a past that has already been seen.
  const past = before ? at : at - MINUTE;
  for (const [now, was] of linked) yield* givenFollows(world, past, now, was);
  yield* givenPosts(world, past, posters);
}
