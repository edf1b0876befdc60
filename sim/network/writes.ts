import type { Instant } from '../../runtime/clock.js';
import type { Args, Operation } from '../../runtime/protocol/operations.js';
import { type Refusal, refusal } from '../../runtime/protocol/views.js';
import type { NetworkEvent } from './events.js';
import type { Network } from './network.js';
import type { Item } from './records.js';

const CLOSED_COMMUNITY = 'news';

/** Who writes, when, and the id that new content gets. */
export interface Stamp {
  agent: string;
  at: Instant;
  id(): string;
}

type Ruling = Exclude<NetworkEvent, { type: 'community' | 'joined' | 'session' }> | Refusal;

export function unknownId(id: string): Refusal {
  return refusal('not_found', `No post or comment has the id "${id}". Copy one exactly from what you were shown.`);
}

export function unknownCommunity(network: Network, slug: string): Refusal {
  const slugs = [...network.communities.keys()].join(', ');
  return refusal('unknown_community', `There is no community "${slug}". These exist: ${slugs}.`);
}

function othersItem(network: Network, id: string, agent: string, verb: string): Item | Refusal {
  const item = network.items.get(id);
  if (!item) return unknownId(id);
  return item.author === agent
    ? refusal('own_content', `You cannot ${verb} your own content. Choose another's.`)
    : item;
}

function post(network: Network, args: Args<'create_post'>, { agent, at, id }: Stamp): Ruling {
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
  return { type: 'post', agent, at, id: id(), community, title, body, ...(isProposal && { proposal: category }) };
}

function comment(
  network: Network,
  { reply_to: parent, body }: Args<'create_comment'>,
  { agent, at, id }: Stamp,
): Ruling {
  if (!network.items.has(parent)) return unknownId(parent);
  if (network.footprint(agent).answered.has(parent)) {
    return refusal('already_answered', 'You have already answered this. Answer one of its replies, or move on.');
  }
  return { type: 'comment', agent, at, id: id(), parent, body };
}

function repost(network: Network, { target }: Args<'repost'>, { agent, at }: Stamp): Ruling {
  const item = othersItem(network, target, agent, 'repost');
  if (item.kind === 'refused') return item;
  if (item.kind === 'comment') return refusal('not_a_post', 'That is a comment. Only a post can be reposted.');
  if (item.reposters?.has(agent)) return refusal('already_reposted', 'You have already reposted this.');
  return { type: 'repost', agent, at, target };
}

function follow(network: Network, args: Args<'follow'>, { agent, at }: Stamp): Ruling {
  const kind = args.agent === undefined ? 'community' : 'agent';
  const named = args[kind];
  if (named === undefined || (kind === 'agent' && args.community !== undefined)) {
    return refusal('bad_arguments', 'Name either an agent or a community, and not both.');
  }
  if (kind === 'community' && !network.communities.has(named)) return unknownCommunity(network, named);
  const target = kind === 'agent' ? [named, named.toLowerCase()].find((name) => network.members.has(name)) : named;
  if (target === undefined) return refusal('unknown_agent', `No agent is called "${named}". Copy a name exactly.`);
  if (kind === 'agent' && target === agent) return refusal('own_content', 'You cannot follow yourself.');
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
export function rule(network: Network, { name, args }: Operation, stamp: Stamp): Ruling {
  const { agent, at } = stamp;
  switch (name) {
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
