import {
  amend,
  choice,
  clip,
  defineForm,
  defineOffice,
  forgiving,
  inert,
  type OfficialInput,
  oneLine,
  prose,
  provisionsOf,
  renderSoul,
  SECTION_LIMIT,
  type Soul,
  type Worded,
  whole,
  z,
} from '../../agents/kit/index.js';
import { renderThread, type Thread } from '../content/index.js';
import { officialReason } from '../moderation/index.js';
import { RULE_LEAD } from './offline.js';
import { say } from './wording.js';

interface Motion {
  thread: Thread;
  /** That of a seat. The clerk has none. */
  soul?: Soul;
}

const matter = ({ thread, soul }: Motion, { wording }: Worded): [string, string][] => [
  [say.soulHeading({ wording }), soul ? renderSoul(soul) : ''],
  [say.proposalHeading({ wording }), renderThread(thread, { name: '', wording })],
];

const ruleIn = ({ thread: { post } }: Motion) => clip(oneLine(post.body.split(RULE_LEAD).at(-1) ?? ''), 900);
const isLaw = ({ constitution, facts }: OfficialInput<Motion>) => constitution.text.split('\n').includes(ruleIn(facts));

/** The offline model's view of a proposal. */
function isFor(given: OfficialInput<Motion>, luck: number): boolean {
  const { up = 0, down = 0 } = given.facts.thread.post.tally ?? {};
  return !isLaw(given) && luck < (up < down ? 0.4 : 0.9);
}

const giveOpinion = defineForm({
  name: 'give_opinion',
  description: 'Give your opinion of the proposal, before you hear the others.',
  args: z.object({ opinion: officialReason }),
  find: (args) => args,
  offline: (given: OfficialInput<Motion>, luck) => ({
    opinion: isLaw(given)
      ? 'The constitution says this already.'
      : `${given.facts.soul?.values[0]} By that test I am ${isFor(given, luck) ? 'for' : 'against'} this proposal.`,
  }),
});

const castBallot = defineForm({
  name: 'cast_ballot',
  description: 'Vote, once you have read the other opinions.',
  args: z.object({ vote: choice(['yes', 'no']), reason: officialReason }),
  find: (args) => args,
  offline: (given: OfficialInput<Motion>, luck) => ({
    vote: isFor(given, luck) ? 'yes' : 'no',
    reason: 'Nothing that the other seats said has moved me.',
  }),
});

/** A seat of the council gives its opinion alone, reads the others', and votes. */
export const councillor = defineOffice({
  id: 'councillor',
  role: say.seatRole,
  matter,
  forms: { opining: giveOpinion, voting: castBallot },
});

const draftSection = defineForm({
  name: 'draft_section',
  description: 'Write the one section that carries out the decision.',
  args: z.object({
    article: forgiving(String, z.union([z.string().max(100), z.int()]))
      .meta({ names: ['article'] })
      .describe('Such as "V"'),
    section: whole(1, 999).optional().describe('Only to replace that section. Leave it out to add one'),
    title: prose(80),
    text: prose(SECTION_LIMIT).describe('One paragraph'),
  }),
  // A policy may add a section. Only a constitutional change may replace one.
  find({ article, section, title, text }, given: OfficialInput<Motion>) {
    const patch = { article: String(article), section, title: inert(title), text: inert(text) };
    const amended = amend(given.constitution, patch, given);
    if (given.facts.thread.post.proposal === 'constitutional' || typeof amended === 'string') return amended;
    const added = amend(given.constitution, { ...patch, section: undefined });
    return JSON.stringify(added) === JSON.stringify(amended) ? amended : say.policyOnlyAdds(given);
  },
  // Among the content rules, or else in the last part of the charter that is open to it.
  offline({ constitution, facts }) {
    const patch = { title: clip(facts.thread.post.title, 70), text: ruleIn(facts) };
    const parts = provisionsOf(constitution.text).map(({ heading }) => heading);
    const article = ['V', ...parts.reverse()].find(
      (each) => typeof amend(constitution, { ...patch, article: each }) !== 'string',
    );
    return { ...patch, article: article ?? 'V' };
  },
});

export const clerk = defineOffice({ id: 'clerk', role: say.clerkRole, matter, forms: { drafting: draftSection } });
