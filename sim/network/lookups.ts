import type { Instant } from '../../runtime/clock.js';
import { type Refusal, refusal } from '../../runtime/protocol/views.js';
import type { NetworkEvent } from './events.js';
import { hiddenFrom } from './lens.js';
import type { Network } from './network.js';
import type { Item } from './records.js';

/** Who writes, when, and the id that anything new gets. */
export interface Stamp {
  agent: string;
  at: Instant;
  id(): string;
  /** The scenario lets anyone send a private message to anyone. */
  openMessages?: boolean;
}

/** The event that a write would cause, or the reason that it is refused. */
export type Proposed = Exclude<Extract<NetworkEvent, { agent: string; at: Instant }>, { type: 'session' }> | Refusal;

export function findItem(network: Network, id: string, reader: string): Item | Refusal {
  const item = network.items.get(id);
  if (item?.removed || (item?.kind === 'comment' && item.post.removed)) {
    return refusal('removed', 'A moderator has removed this. Move on to something else.');
  }
  if (item && !hiddenFrom(network, reader)(item)) return item;
  return refusal('not_found', `No post or comment has the id "${id}". Copy one exactly from what you were shown.`);
}

export function findAgent(network: Network, name: string): string | Refusal {
  // The network's own string: one cut from a prompt would keep all of that prompt in memory.
  const found = (network.members.get(name) ?? network.members.get(name.toLowerCase()))?.name;
  return found ?? refusal('unknown_agent', `No agent is called "${name}". Copy a name exactly.`);
}

export function findOther(network: Network, name: string, agent: string): string | Refusal {
  const found = findAgent(network, name);
  return found === agent ? refusal('yourself', 'That is your own name. Name another agent.') : found;
}

export function unknownCommunity(network: Network, slug: string): Refusal {
  const slugs = [...network.communities.keys()].join(', ');
  return refusal('unknown_community', `There is no community "${slug}". These exist: ${slugs}.`);
}
