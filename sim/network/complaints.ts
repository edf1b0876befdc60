import type { Args } from '../../runtime/protocol/operations.js';
import { refusal } from '../../runtime/protocol/views.js';
import type { Proposed, Stamp } from './lookups.js';
import type { Network } from './network.js';

export function flag({ court }: Network, target: string, reason: string, { agent, at }: Stamp): Proposed {
  if (court.ruledOn.has(target)) return refusal('already_ruled', 'A moderator has already ruled on this. Move on.');
  if (court.waitingFlags.get(target)?.some((each) => each.agent === agent)) {
    return refusal('already_flagged', 'You have already flagged this. A moderator will rule on it.');
  }
  return { type: 'flag', agent, at, target, reason };
}

/** A message to someone else gets the same answer as one that does not exist. */
export function report(network: Network, { id, reason }: Args<'report_message'>, stamp: Stamp): Proposed {
  if (network.social.messages.get(id)?.to === stamp.agent) return flag(network, id, reason, stamp);
  return refusal('not_found', `You have no message with the id "${id}". Copy one exactly from get_inbox.`);
}

export function appeal(
  { court }: Network,
  { ruling: named, statement }: Args<'file_appeal'>,
  { agent, at, id }: Stamp,
): Proposed {
  const entry = court.recordOf(agent).findLast(({ ruling, appeal }) => !appeal && ruling.id === (named ?? ruling.id));
  if (!entry)
    return refusal('nothing_to_appeal', 'No such ruling against you is open to appeal. See get_my_moderation_record.');
  if (court.appealsLeft(agent, at) <= 0) return refusal('appeal_limit', 'You have no appeals left this quarter.');
  return { type: 'appeal', agent, at, id: id(), ruling: entry.ruling.id, statement };
}
