import { titleOf } from '../../agents/publisher/desk.js';
import type { Instant } from '../../runtime/clock.js';
import { idOf } from '../../runtime/ids.js';
import { CLOSED_COMMUNITY } from '../../runtime/protocol/operations.js';
import type { Character } from '../../souls/soul.js';
import type { World, WorldEvent } from './world.js';

/** The follows that a soul's file has gained or lost since it `was` read. One of an agent that the run lacks is left out. */
export function* givenFollows(world: World, at: Instant, now: Character, was?: Character): Generator<WorldEvent> {
  const agent = now.name;
  const [wanted, before] = [new Set(now.follows), new Set(was?.follows)];
  for (const target of new Set([...wanted, ...before])) {
    const follows = world.network.member(agent).footprint?.follows.has(target) ?? false;
    if (target === agent || !world.agents.has(target)) continue;
    if (wanted.has(target) === before.has(target) || wanted.has(target) === follows) continue;
    yield { type: 'follow', agent, at, kind: 'agent', target, ...(follows && { undo: true }) };
  }
}

/** What newcomers posted before they came. They take turns, so that no agent's past buries the others' in a feed. */
export function* givenPosts(world: World, at: Instant, newcomers: Character[]): Generator<WorldEvent> {
  const { network } = world;
  const posts = newcomers.flatMap(({ name: agent, posts = [] }) =>
    posts.map((body, index) => ({ agent, body, index, later: posts.length - index })),
  );
  const slugs = [...network.communities.keys()];
  for (const { agent, body, index } of posts.sort((a, b) => b.later - a.later)) {
    const choices = [...network.member(agent).communities, 'general', ...slugs];
    const community =
      choices.find((slug) => slug !== CLOSED_COMMUNITY && network.communities.has(slug)) ?? CLOSED_COMMUNITY;
    const title = titleOf(body);
    yield { type: 'post', agent, at, id: idOf('earlier post', agent, index), community, title, body };
  }
}
