// The follows and earlier posts that a soul brings into a run.
import type { Arrival, Context } from '../../agents/kit/index.js';
import type { ContentEvent } from './events.js';
import { CONTENT, earlierPostId } from './state.js';

/** The follows that a soul's file has gained or lost since it `was` read. One of an agent that the run lacks is left out. */
export function* givenFollows(c: Context, { now, was }: Arrival): Generator<ContentEvent> {
  const agent = now.name;
  const [wanted, before] = [new Set(now.follows), new Set(was?.follows)];
  for (const target of new Set([...wanted, ...before])) {
    const follows = c.get(CONTENT).member(agent).activity?.follows.has(target) ?? false;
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
          id: earlierPostId(agent, index),
          later: posts.length - index,
        }))
      : [],
  );
  return posts.sort((a, b) => b.later - a.later);
}
