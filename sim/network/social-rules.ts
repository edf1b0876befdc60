import { DAY } from '../../runtime/clock.js';
import type { Args } from '../../runtime/protocol/operations.js';
import { refusal } from '../../runtime/protocol/views.js';
import { findOther, type Proposed, type Stamp } from './lookups.js';
import type { Network } from './network.js';
import { REQUESTS_A_DAY } from './social.js';

// No answer here depends on whether the other agent blocks this one: a block is silent.

export function message(
  network: Network,
  args: Args<'send_message'>,
  { agent, at, id, openMessages }: Stamp,
): Proposed {
  const to = findOther(network, args.to, agent);
  if (typeof to !== 'string') return to;
  if (!openMessages && !network.social.tiesOf(agent).friends.has(to)) {
    return refusal(
      'not_friends',
      `Only friends can send each other messages. Ask ${to} with manage_friendship, or answer in public.`,
    );
  }
  return { type: 'message', agent, at, id: id(), to, body: args.body };
}

export function friendship(network: Network, args: Args<'manage_friendship'>, { agent, at, id }: Stamp): Proposed {
  const other = findOther(network, args.agent, agent);
  if (typeof other !== 'string') return other;
  const { friends, asked, askedBy, blocks, requestTimes } = network.social.tiesOf(agent);
  // Two who ask each other have agreed.
  const action = args.action === 'request' && askedBy.has(other) ? 'accept' : args.action;
  if (action === 'request') {
    const hasAnswered = (one: string, two: string) => network.member(one).footprint?.addressed.has(two);
    if (friends.has(other) || asked.has(other))
      return refusal('no_change', `You have already asked ${other}, or are friends.`);
    if (blocks.has(other)) return refusal('blocked', `You block ${other}. Unblock it first.`);
    if (!hasAnswered(agent, other) && !hasAnswered(other, agent)) {
      return refusal('strangers', `Neither of you has answered the other in public yet. Reply to ${other} first.`);
    }
    if (requestTimes.filter((time) => at - time < DAY).length >= REQUESTS_A_DAY) {
      return refusal('request_limit', `You can make ${REQUESTS_A_DAY} friend requests a day. Try again tomorrow.`);
    }
  } else if (action === 'remove' ? !friends.has(other) && !asked.has(other) : !askedBy.has(other)) {
    return refusal(
      'no_change',
      `There is no ${action === 'remove' ? 'friendship with' : 'request from'} ${other}. See get_friends.`,
    );
  }
  return { type: 'friendship', agent, at, id: id(), other, action };
}

export function block(network: Network, args: Args<'manage_block'>, { agent, at }: Stamp): Proposed {
  const other = findOther(network, args.agent, agent);
  if (typeof other !== 'string') return other;
  const undo = args.action === 'unblock';
  if (network.social.blocksOf(agent).has(other) !== undo) {
    return refusal('no_change', undo ? `You do not block ${other}.` : `You already block ${other}.`);
  }
  return { type: 'block', agent, at, other, ...(undo && { undo }) };
}
