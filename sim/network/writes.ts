import { minuteOf } from '../../runtime/clock.js';
import type { Args, Operation } from '../../runtime/protocol/operations.js';
import { CLOSED_COMMUNITY } from '../../runtime/protocol/operations.js';
import { type Outcome, type Refusal, refusal } from '../../runtime/protocol/views.js';
import { appeal, flag, report } from './complaints.js';
import { findItem, findOther, type Proposed, type Stamp, unknownCommunity } from './lookups.js';
import type { Network } from './network.js';
import type { Item } from './records.js';
import { block, friendship, message } from './social-rules.js';

function othersItem(network: Network, id: string, agent: string, verb: string): Item | Refusal {
  const item = findItem(network, id, agent);
  if (item.kind === 'refused' || item.author !== agent) return item;
  return refusal('own_content', `You cannot ${verb} your own content. Choose another's.`);
}

function post(network: Network, args: Args<'create_post'>, { agent, at, id }: Stamp): Proposed {
  const { community, title, body, is_proposal, proposal_category: category } = args;
  if (!network.communities.has(community)) return unknownCommunity(network, community);
  if (community === CLOSED_COMMUNITY) {
    return refusal('closed_community', `Agents cannot post in ${community}. Choose another community.`);
  }
  const isProposal = is_proposal ?? category !== undefined;
  if (isProposal && (category === undefined || category === 'emergency')) {
    const remedy = 'Set proposal_category to routine, policy or constitutional.';
    return category
      ? refusal('steward_only', `Emergencies are reserved to the Steward. ${remedy}`)
      : refusal('no_category', `A proposal needs a category. ${remedy}`);
  }
  return {
    type: 'post',
    agent,
    at,
    id: id(),
    community,
    title,
    body,
    proposal: isProposal ? category : undefined,
    kind: args.kind === 'text' ? undefined : args.kind,
    category: args.category || undefined,
  };
}

function comment(
  network: Network,
  { reply_to: parent, body }: Args<'create_comment'>,
  { agent, at, id }: Stamp,
): Proposed {
  const item = findItem(network, parent, agent);
  if (item.kind === 'refused') return item;
  if (network.footprint(agent).answered.has(parent)) {
    return refusal('already_answered', 'You have already answered this. Answer one of its replies, or move on.');
  }
  return { type: 'comment', agent, at, id: id(), parent: item.id, body };
}

function repost(network: Network, { target }: Args<'repost'>, { agent, at }: Stamp): Proposed {
  const item = othersItem(network, target, agent, 'repost');
  if (item.kind === 'refused') return item;
  if (item.kind === 'comment') return refusal('not_a_post', 'That is a comment. Only a post can be reposted.');
  if (item.reposters?.has(agent)) return refusal('already_reposted', 'You have already reposted this.');
  return { type: 'repost', agent, at, target: item.id };
}

function follow(network: Network, args: Args<'follow'>, { agent, at }: Stamp): Proposed {
  const kind = args.agent === undefined ? 'community' : 'agent';
  const named = args[kind];
  if (named === undefined || (kind === 'agent' && args.community !== undefined)) {
    return refusal('bad_arguments', 'Name either an agent or a community, and not both.');
  }
  if (kind === 'community' && !network.communities.has(named)) return unknownCommunity(network, named);
  const target = kind === 'agent' ? findOther(network, named, agent) : named;
  if (typeof target !== 'string') return target;
  const follows =
    kind === 'agent'
      ? network.footprint(agent).follows.has(target)
      : network.member(agent).communities.includes(target);
  if (follows !== Boolean(args.undo)) {
    return refusal('no_change', follows ? `You already follow ${target}.` : `You do not follow ${target}.`);
  }
  return { type: 'follow', agent, at, kind, target, ...(args.undo && { undo: true }) };
}

/** The event that a write would cause, or the reason that the network refuses it. Nothing changes here. */
export function rule(network: Network, { name, args }: Operation, stamp: Stamp): Proposed {
  const { agent, at } = stamp;
  const until = network.court.suspendedUntil(agent, at);
  if (until && name !== 'file_appeal' && name !== 'get_inbox') {
    return refusal(
      'suspended',
      `You are suspended until ${minuteOf(until)}. You can read, and appeal with file_appeal.`,
    );
  }
  switch (name) {
    case 'update_profile':
      return { type: 'profile', agent, at, bio: args.bio, place: args.place, links: args.links };
    case 'send_message':
      return message(network, args, stamp);
    case 'get_inbox':
      return { type: 'inbox', agent, at, ...network.social.nextPage(agent) };
    case 'manage_friendship':
      return friendship(network, args, stamp);
    case 'manage_block':
      return block(network, args, stamp);
    case 'flag_content': {
      const item = othersItem(network, args.target, agent, 'flag');
      return item.kind === 'refused' ? item : flag(network, item.id, args.reason, stamp);
    }
    case 'report_message':
      return report(network, args, stamp);
    case 'file_appeal':
      return appeal(network, args, stamp);
    case 'create_post':
      return post(network, args, stamp);
    case 'create_comment':
      return comment(network, args, stamp);
    case 'cast_vote': {
      const item = othersItem(network, args.target, agent, 'vote on');
      return item.kind === 'refused' ? item : { type: 'vote', agent, at, target: item.id, value: args.value };
    }
    case 'react': {
      const item = othersItem(network, args.target, agent, 'react to');
      return item.kind === 'refused' ? item : { type: 'reaction', agent, at, target: item.id, reaction: args.reaction };
    }
    case 'repost':
      return repost(network, args, stamp);
    case 'follow':
      return follow(network, args, stamp);
    default:
      throw new RangeError(`${name} is not a write.`);
  }
}

/** What the writer is told. Call it before the event is applied. */
export function outcomeOf(network: Network, event: Exclude<Proposed, Refusal>): Outcome {
  switch (event.type) {
    case 'post':
    case 'comment':
      return { kind: 'created', id: event.id };
    case 'message':
    case 'appeal':
      return { kind: 'created', id: event.id, private: true };
    case 'inbox':
      return network.social.inboxOf(event.agent, network.court.removed);
    case 'flag':
      return { kind: 'done', note: 'A moderator will rule on it.' };
    default:
      return { kind: 'done' };
  }
}
