import type { Arrival, Context } from '../../agents/kit/index.js';
import { idOf } from '../../runtime/ids.js';
import { communitiesOf } from '../../souls/slug.js';
import type { Soul } from '../../souls/soul.js';
import type { ForumEvent } from './events.js';
import { CLOSED_COMMUNITY } from './fields.js';
import { FORUM } from './state.js';
import { titleOf } from './titles.js';

/** The follows that a soul's file has gained or lost since it `was` read. One of an agent that the run lacks is left out. */
export function* givenFollows(c: Context, { now, was }: Arrival): Generator<ForumEvent> {
  const agent = now.name;
  const [wanted, before] = [new Set(now.follows), new Set(was?.follows)];
  for (const target of new Set([...wanted, ...before])) {
    const follows = c.get(FORUM).member(agent).activity?.follows.has(target) ?? false;
    if (target === agent || !c.agents.has(target)) continue;
    if (wanted.has(target) === before.has(target) || wanted.has(target) === follows) continue;
    yield { type: 'follow', agent, at: c.at, kind: 'agent', target, ...(follows && { undo: true }) };
  }
}

/** What newcomers posted before they came. They take turns, so that no agent's past buries the others' in a feed. */
export function earlierPosts(arrivals: Arrival[]): { agent: string; id: string; body: string }[] {
  const posts = arrivals.flatMap(({ isNew, now: { name: agent, posts = [] } }) =>
    isNew
      ? posts.map((body, index) => ({
          agent,
          body,
          id: idOf('earlier post', agent, index),
          later: posts.length - index,
        }))
      : [],
  );
  return posts.sort((a, b) => b.later - a.later);
}

export function* welcome(c: Context, arrivals: Arrival[]): Generator<ForumEvent> {
  for (const arrival of arrivals) yield* givenFollows(c, arrival);
  for (const { agent, body, id } of earlierPosts(arrivals)) {
    const choices = [...c.get(FORUM).member(agent).communities, 'general', ...c.communities];
    const community =
      choices.find((slug) => slug !== CLOSED_COMMUNITY && c.communities.includes(slug)) ?? CLOSED_COMMUNITY;
    yield {
      type: 'post',
      agent,
      at: c.at,
      id,
      community,
      title: titleOf(body),
      body,
    };
  }
}

/** An agent joins the communities that its new soul adds, and leaves those that it drops. Its other follows stand. */
export function resubscribing(c: Context, agent: string, soul: Soul): ForumEvent[] {
  const [before, after] = [communitiesOf(c.agent(agent).soul), communitiesOf(soul)];
  const { communities } = c.get(FORUM).member(agent);
  const follow = (target: string) => ({ type: 'follow', agent, at: c.at, kind: 'community', target }) as const;
  return [
    ...before
      .filter((slug) => !after.includes(slug) && communities.includes(slug))
      .map((slug) => ({ ...follow(slug), undo: true as const })),
    ...after
      .filter((slug) => !before.includes(slug) && !communities.includes(slug) && c.communities.includes(slug))
      .map(follow),
  ];
}

/** Where an agent posts: `choose` picks among its own open communities. */
export function homeOf(c: Context, agent: string, choose: (count: number) => number = () => 0): string {
  const open = (slugs: readonly string[]) => slugs.filter((slug) => slug !== CLOSED_COMMUNITY);
  const own = open(c.get(FORUM).member(agent).communities);
  return (own.length > 0 ? own[choose(own.length)] : open(c.communities)[0]) ?? '';
}
