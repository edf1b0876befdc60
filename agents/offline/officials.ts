import { amend } from '../../constitution/amend.js';
import { findProvision, provisionsOf } from '../../constitution/provisions.js';
import type { ModelRequest } from '../../runtime/model/request.js';
import { drawOf } from '../../runtime/random.js';
import { clip } from '../../runtime/text.js';
import { RULE_LEAD } from './civic.js';
import type { Intent } from './mind.js';
import { offenceAt } from './offences.js';
import { barredLines, bullets, readPage, section } from './reading.js';

const CONSTITUTION = '\n# Constitution\n';

interface Matter {
  text: string;
  constitution: string;
  /** A draw that stays the same through a sitting. */
  luck: number;
}

function exhibit({ text }: Matter) {
  const content = section(text, '# The content');
  return {
    offence: offenceAt(content, content.indexOf('\n| ') + 3),
    priors: bullets(section(text, "# The author's record")).length,
  };
}

/** A warning, then a removal, then suspensions that grow. */
function rule(matter: Matter): Intent {
  const { offence, priors } = exhibit(matter);
  const { constitution } = matter;
  const provision =
    [offence?.provision, 'Article V'].find((cited) => cited && findProvision(constitution, cited)) ??
    provisionsOf(constitution)[0]?.heading;
  if (!offence)
    return ['give_ruling', { action: 'dismiss', provision, reason: 'It may be unwelcome, but it breaks no rule.' }];
  const action = ['warn', 'remove'][priors] ?? 'suspend';
  const record =
    priors > 0
      ? `The author has been sanctioned ${priors === 1 ? 'once' : `${priors} times`} before.`
      : 'It is a first offence.';
  return [
    'give_ruling',
    { action, days: Math.min(30, Math.max(1, priors)), provision, reason: `${offence.charge}. ${record}` },
  ];
}

function review(matter: Matter): Intent {
  const { offence } = exhibit(matter);
  if (!offence) return ['give_verdict', { verdict: 'overturn', reason: 'I find no rule broken.' }];
  return matter.luck < 0.3
    ? ['give_verdict', { verdict: 'overturn', reason: 'A rule was broken, but a lighter measure would have served.' }]
    : ['give_verdict', { verdict: 'uphold', reason: `${offence.charge}, and the measure fits the record.` }];
}

function proposalIn({ text }: Matter): { title: string; score: number; rule: string } {
  const proposal = section(text, '# The proposal');
  const { text: title = '', score = 0 } = readPage(proposal)?.post ?? {};
  const body = barredLines(proposal).join(' ');
  const rule = body.includes(RULE_LEAD) ? body.slice(body.indexOf(RULE_LEAD) + RULE_LEAD.length) : body;
  return { title, score, rule: clip(rule, 900) };
}

function sit(matter: Matter, hasOpined: boolean): Intent {
  const { score, rule } = proposalIn(matter);
  const isLaw = matter.constitution.split('\n').includes(rule);
  const isFor = !isLaw && matter.luck < (score < 0 ? 0.4 : 0.9);
  if (hasOpined)
    return ['cast_ballot', { vote: isFor ? 'yes' : 'no', reason: 'Nothing that the other seats said has moved me.' }];
  if (isLaw) return ['give_opinion', { opinion: 'The constitution says this already.' }];
  const value = bullets(section(matter.text, '### Values'))[0]?.slice(2) ?? '';
  return ['give_opinion', { opinion: `${value} By that test I am ${isFor ? 'for' : 'against'} this proposal.` }];
}

/** Among the content rules, or else in the last part of the charter that is open to it. */
function draft(matter: Matter): Intent {
  const { title, rule } = proposalIn(matter);
  const patch = { title: clip(title, 70), text: rule };
  const parts = provisionsOf(matter.constitution).map(({ heading }) => heading);
  const charter = { text: matter.constitution, hash: '', requiredParts: [] };
  const article = ['V', ...parts.reverse()].find(
    (article) => typeof amend(charter, { ...patch, article }) !== 'string',
  );
  return ['draft_section', { ...patch, article: article ?? 'V' }];
}

/** The answer of a moderator, judge, council seat or clerk, if the request is for one. */
export function officiate({ prefix, turns }: Omit<ModelRequest, 'settings'>, seed: string): Intent | undefined {
  const form = prefix.tools[0]?.name;
  const matter = () => ({
    text: String(turns[0]?.content),
    constitution: prefix.system.slice(prefix.system.indexOf(CONSTITUTION) + CONSTITUTION.length),
    luck: drawOf(seed, 'official', String(turns[0]?.content)),
  });
  if (form === 'give_ruling') return rule(matter());
  if (form === 'give_verdict') return review(matter());
  if (form === 'give_opinion') return sit(matter(), turns.length > 1);
  return form === 'draft_section' ? draft(matter()) : undefined;
}
