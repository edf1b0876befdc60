import type { NetworkEvent } from './events.js';
import type { Network } from './network.js';

type Content = Exclude<NetworkEvent, { type: 'community' | 'joined' | 'session' }>;

/** The fewest events that rebuild a network's content on its members. A time that nothing keeps is 0. */
export function* compacted(network: Network): Generator<Content> {
  // Each agent's posts and reposts must come back in their order, so a repost goes just before the next post of its agent.
  const replayed = new Map<string, number>();
  function* repostsOf(agent: string): Generator<Content> {
    const shared = network.member(agent).footprint?.shared ?? [];
    let index = replayed.get(agent) ?? 0;
    for (let next = shared[index]; next && next.post.author !== agent; next = shared[++index]) {
      yield { type: 'repost', agent, at: next.at, target: next.post.id };
    }
    replayed.set(agent, index + 1);
  }

  for (const item of network.items.values()) {
    const { id, author: agent, at, body } = item;
    if (item.kind === 'comment') yield { type: 'comment', agent, at, id, parent: item.parent.id, body };
    else {
      yield* repostsOf(agent);
      yield {
        type: 'post',
        agent,
        at,
        id,
        community: item.community,
        title: item.title,
        body,
        proposal: item.proposal,
        kind: item.form,
        category: item.category,
      };
    }
    for (const [agent, value] of item.votes ?? []) yield { type: 'vote', agent, at: 0, target: id, value };
    for (const [agent, reaction] of item.reactions ?? [])
      yield { type: 'reaction', agent, at: 0, target: id, reaction };
  }
  for (const { name: agent, footprint } of network.members.values()) {
    if (!footprint) continue;
    if (footprint.about) yield { type: 'profile', agent, at: 0, ...footprint.about };
    yield* repostsOf(agent);
    for (const target of footprint.follows) yield { type: 'follow', agent, at: 0, kind: 'agent', target };
  }
  yield* network.civic;
}
