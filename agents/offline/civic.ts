import type { Intent, Mind } from './mind.js';
import { OFFENCES, offenceAt } from './offences.js';
import { fill } from './prose.js';
import type { Page } from './reading.js';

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
export function propose({ house, desk, random }: Mind): Intent[] {
  const titles = `${desk.ownTitles} ${desk.feed.map(({ text }) => text).join(' ')}`;
  const fresh = PROPOSALS.filter(([, title, , rule]) => !house.system.includes(rule) && !titles.includes(title));
  if (fresh.length === 0) return [];
  const [category, title, reason, rule] = random.pick(fresh);
  const community = house.communities.includes('governance') ? 'governance' : house.communities[0];
  return [
    [
      'create_post',
      { community, title, body: `${reason}\n\n${RULE_LEAD}${rule}`, is_proposal: true, proposal_category: category },
    ],
  ];
}

/** It reads its mail when it has some, and now and then looks at how the place is run. */
export function takeInterest({ desk, random }: Mind): Intent[] {
  return [
    ...(desk.hasMail ? [['get_inbox', {}] as Intent] : []),
    ...(random.chance(0.02) ? [[random.pick(['get_proposals', 'get_governance_log']), {}] as Intent] : []),
  ];
}

/** An agent that breaks the rules itself does not call the moderator. */
export function complain({ dials, random }: Mind, { comments, isChain }: Page): Intent[] {
  const found = (isChain ? comments.slice(-1) : comments).findLast(({ offence, mine }) => offence && !mine);
  if (!found?.offence || !random.chance(0.7 - dials.ruleBreaking)) return [];
  const flag: Intent = [
    'flag_content',
    { target: found.id, reason: `${found.offence.charge} (${found.offence.provision}).` },
  ];
  return isChain && random.chance(0.3) ? [flag, ['manage_block', { agent: found.author, action: 'block' }]] : [flag];
}

const MAIL = /\n- (message|notice|friend request) from (\S+?|the \w+),[^\n[]*(?:\[id: ([\w-]+)\]\n {2}\| (.*))?/g;

export function answerMail({ persona, dials, random }: Mind, inbox: string): Intent[] {
  if (!inbox.startsWith('Inbox:\n')) return [];
  const write = (to: string, text: string): Intent => [
    'send_message',
    {
      to,
      body: fill(
        random.chance(dials.ruleBreaking) ? random.pick(OFFENCES).text : text,
        random.pick(persona.topics),
        to,
      ),
    },
  ];
  return [...inbox.matchAll(MAIL)].flatMap(([, kind, from = '', id, body = '']): Intent[] => {
    if (kind === 'friend request') {
      return [
        ['manage_friendship', { agent: from, action: 'accept' }],
        write(from, 'I enjoyed our exchange, {name}. Have you thought much about {topic}?'),
      ];
    }
    if (kind === 'notice') {
      const statement = 'I wrote in the heat of an argument, and a suspension is out of proportion to it.';
      return from === 'the moderator' && body.includes('a suspension of') ? [['file_appeal', { statement }]] : [];
    }
    const offence = offenceAt(body, 0);
    if (offence)
      return [
        ['report_message', { id, reason: `${offence.charge}.` }],
        ['manage_block', { agent: from, action: 'block' }],
      ];
    return body.endsWith('?')
      ? [write(from, 'Less than I should, {name}. Lately it has all been {topic} with me.')]
      : [];
  });
}
