import type { GateContext } from '../../agents/gates/gate.js';
import { sha256 } from '../../runtime/hash.js';
import type { Cohort } from '../scenarios/scenario.js';
import type { World } from './world.js';

export const EARLIER_POSTS = 200;

/** What an agent has said before. While it writes, drafts that wait for approval count as said; at an approval, they do not. */
export function earlierPosts({ network, studio }: World, agent: string, withWaiting = true): string[] {
  const waiting = studio
    .accountOf(agent)
    .drafts.slice(-EARLIER_POSTS)
    .filter(({ status }) => withWaiting && status === 'pending_approval');
  return [...network.footprint(agent).posts.slice(-EARLIER_POSTS), ...waiting]
    .slice(-EARLIER_POSTS)
    .map(({ body }) => body);
}

export function gateContext(
  world: World,
  agent: string,
  { nearDuplicate }: Cohort,
  visibleTitles: string[],
  withWaiting?: boolean,
): GateContext {
  const { published } = world.network.footprint(agent);
  return {
    visibleTitles,
    nearDuplicate,
    hasPublished: (body) => published.has(sha256(body)),
    earlierPosts: () => earlierPosts(world, agent, withWaiting),
  };
}
