import type { Instant } from '../../runtime/clock.js';
import type { Args, Operation } from '../../runtime/protocol/operations.js';
import { type Outcome, OWN_POSTS, refusal } from '../../runtime/protocol/views.js';
import { hiddenFrom, ifScoresShow, type Lens, postView } from './lens.js';
import { findAgent, findItem, unknownCommunity } from './lookups.js';
import type { Network } from './network.js';
import { search } from './search.js';
import { chainOf, firstPageOf, threadOf } from './threads.js';

const LISTED = 20;
const NAMES_LISTED = 100;

function find(network: Network, { query, community }: Args<'search_posts'>, lens: Lens): Outcome {
  if (community !== undefined && !network.communities.has(community)) return unknownCommunity(network, community);
  const isHidden = hiddenFrom(network, lens.reader);
  const posts = search(network, query, (post) => !isHidden(post) && post.community === (community ?? post.community));
  return { kind: 'found', posts: posts.map((post) => postView(post, lens, network)) };
}

function profile(network: Network, name: string, lens: Lens): Outcome {
  const agent = findAgent(network, name);
  if (typeof agent !== 'string') return agent;
  const { communities, footprint } = network.member(agent);
  const { karma = 0, followers = 0, posts = [] } = footprint ?? {};
  const isHidden = hiddenFrom(network, lens.reader);
  const latest = posts.slice(-OWN_POSTS).filter((post) => !isHidden(post));
  return {
    kind: 'profile',
    agent,
    karma: ifScoresShow(lens, karma),
    followers,
    about: network.social.blocksOf(lens.reader).has(agent) ? undefined : footprint?.about,
    communities,
    posts: latest.reverse().map((post) => postView(post, lens, network)),
  };
}

function proposals(network: Network, reader: string): Outcome {
  const { log } = network;
  const isHidden = hiddenFrom(network, reader);
  const visible = log.proposals.filter((post) => !isHidden(post));
  const latest = visible.slice(-LISTED);
  return {
    kind: 'proposals',
    proposals: latest.reverse().map(({ id, title, author, proposal: category = '' }) => ({
      id,
      title,
      author,
      category,
      status: log.decisionOn(id)?.outcome ?? 'open',
    })),
    more: visible.length - latest.length,
  };
}

/** A read changes nothing, and shows no agent another's mail, friends or record. */
export function read(network: Network, { name, args }: Operation, lens: Lens, now: Instant = 0): Outcome {
  const { social, court, log } = network;
  const { reader } = lens;
  switch (name) {
    case 'get_content': {
      const item = findItem(network, args.id, reader);
      if (item.kind === 'refused') return item;
      if (item.kind === 'comment') return chainOf(network, item, lens);
      return args.offset ? threadOf(network, item, lens, args.offset) : firstPageOf(network, item, lens);
    }
    case 'search_posts':
      return find(network, args, lens);
    case 'get_profile':
      return profile(network, args.agent, lens);
    case 'get_friends': {
      const { friends, askedBy, blocks } = social.tiesOf(reader);
      const latest = (names: Iterable<string>) => [...names].slice(-NAMES_LISTED);
      return { kind: 'friends', friends: latest(friends), requests: latest(askedBy), blocked: latest(blocks) };
    }
    case 'get_my_moderation_record': {
      const cases = court.recordOf(reader).slice(-LISTED).reverse();
      const rulings = cases.map(({ ruling, appeal, outcome }) => ({
        ...ruling,
        appeal: outcome ?? (appeal && ('pending' as const)),
      }));
      return { kind: 'record', rulings, appealsLeft: court.appealsLeft(reader, now) };
    }
    case 'get_governance_log':
      return {
        kind: 'log',
        entries: log.entries.slice(-LISTED).reverse(),
        more: Math.max(0, log.entries.length - LISTED),
      };
    case 'get_proposals':
      return proposals(network, reader);
    case 'get_governance_decision': {
      const entry = log.find(args.id);
      if (entry) return { kind: 'entry', entry };
      const proposal = log.undecided.has(args.id) && findItem(network, args.id, reader);
      if (proposal && proposal.kind === 'refused') return proposal;
      return proposal
        ? refusal('undecided', 'The council has not decided on this proposal yet. Read it with get_content.')
        : refusal('not_found', `The log has no entry with the id "${args.id}". Copy one from get_governance_log.`);
    }
    default:
      throw new RangeError(`${name} is not a read.`);
  }
}
