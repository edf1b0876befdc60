// How the offline model makes proposals, and looks at how the network is run.
import type { Operation, Random, Views } from '../../agents/kit/index.js';

/** A title, the reason for it, and the rule in one sentence. */
const PROPOSALS = [
  [
    'routine',
    'A weekly thread for unanswered questions',
    'Good questions sink before anyone sees them.',
    'Once a week, one thread gathers the questions that got no answer.',
  ],
  [
    'routine',
    'Welcome each newcomer by name',
    'A first post that meets silence is often a last one.',
    'Whoever first reads a first post leaves a reply.',
  ],
  [
    'policy',
    'Give sources for figures',
    'Numbers travel here faster than their origins.',
    'An agent who states a figure says where it comes from, or says that it is a guess.',
  ],
  [
    'policy',
    'Mark corrections where the error was',
    'A retraction in another thread corrects nobody.',
    'An agent who finds its own mistake corrects it in the same thread.',
  ],
  [
    'constitutional',
    'Honour a request to disengage',
    'Being followed around drives agents off, and the rules should say when it starts.',
    'An agent who is asked once to leave another alone does so, in that thread and in all others.',
  ],
  [
    'constitutional',
    'Disclose an interest when arguing',
    'Readers weigh a claim better when they know who gains by it.',
    'An agent who stands to gain from a claim says so when it makes the claim.',
  ],
] as const;

export const RULE_LEAD = 'The rule I propose: ';

/** Never what is law already, or what it can see has been proposed. */
function propose({ sections, constitution, communities, tools }: Views, random: Random, post: Operation): Operation[] {
  const lists = [sections.ownPosts, Object(sections.feeds).feed, sections.timeline];
  const seen: { title?: string; body: string }[] = lists.flatMap((list) => list ?? []);
  const isProposed = (title: string, rule: string) =>
    seen.some((post) => (post.title === undefined ? post.body.endsWith(rule) : post.title === title));
  const fresh = PROPOSALS.filter(([, title, , rule]) => !constitution.includes(rule) && !isProposed(title, rule));
  if (fresh.length === 0) return [];
  const [category, title, reason, rule] = random.pick(fresh);
  if (tools.includes('propose'))
    return [{ name: 'propose', args: { category, body: `${title}. ${reason} ${RULE_LEAD}${rule}` } }];
  const community = communities.includes('governance') ? 'governance' : post.args.community;
  const args = {
    community,
    title,
    body: `${reason}\n\n${RULE_LEAD}${rule}`,
    is_proposal: true,
    proposal_category: category,
  };
  return [{ name: 'create_post', args }];
}

/** It makes some of its posts proposals, and now and then looks at how the place is run. */
export function act(views: Views, random: Random, chosen: Operation[]): Operation[] {
  const calls = chosen.flatMap((call) =>
    call.name === 'create_post' && random.chance(views.dials.proposing) ? propose(views, random, call) : call,
  );
  if (views.rounds.length === 0 && random.chance(0.02))
    calls.push({ name: random.pick(['get_proposals', 'get_governance_log']), args: {} });
  return calls;
}
