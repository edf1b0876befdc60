import type { Instant } from '../../runtime/clock.js';
import { communitiesOf } from '../../souls/slug.js';
import type { Soul } from '../../souls/soul.js';
import type { World, WorldEvent } from './world.js';

/** An agent joins the communities that its new soul adds, and leaves those that it drops. Its other follows stand. */
export function resubscribing(world: World, agent: string, soul: Soul, at: Instant): WorldEvent[] {
  const { network } = world;
  const [before, after] = [communitiesOf(world.agent(agent).soul), communitiesOf(soul)];
  const { communities } = network.member(agent);
  const follow = (target: string) => ({ type: 'follow', agent, at, kind: 'community', target }) as const;
  return [
    ...before
      .filter((slug) => !after.includes(slug) && communities.includes(slug))
      .map((slug) => ({ ...follow(slug), undo: true as const })),
    ...after
      .filter((slug) => !before.includes(slug) && !communities.includes(slug) && network.communities.has(slug))
      .map(follow),
  ];
}
