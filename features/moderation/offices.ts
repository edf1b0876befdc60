import {
  block,
  choice,
  defineForm,
  defineOffice,
  findProvision,
  type Matter,
  type OfficialInput,
  prose,
  provisionsOf,
  type Worded,
  whole,
  z,
} from '../../agents/kit/index.js';
import { offenceIn } from '../content/index.js';
import { REASON_LIMIT, type Ruling, rulingText, SANCTIONS } from './entries.js';
import { say } from './wording.js';

const EXHIBIT_LIMIT = 8000;

export const officialReason = prose(1000).describe('In two or three sentences');

/** A post, comment or message that is complained of. */
export interface Exhibit {
  kind: 'post' | 'comment' | 'message';
  author: string;
  text: string;
  /** What a comment answers. */
  context?: string;
  /** The latest sanctions that stand against its author. */
  record: Ruling[];
  /** The provisions that were added or replaced after it was written. */
  later: string[];
}

function exhibitMatter({ kind, author, text, context, record, later }: Exhibit, to: Worded): Matter {
  return [
    [say.contextHeading(to), context === undefined ? '' : block(context, REASON_LIMIT)],
    [say.contentHeading(to), `${say.content(to, { kind: say[kind](to), author })}\n${block(text, EXHIBIT_LIMIT)}`],
    [say.amendedHeading(to), later.length > 0 ? say.amended(to, { provisions: later.join(', ') }) : ''],
    [say.recordHeading(to), record.map((ruling) => `- ${rulingText(ruling, to)}`).join('\n') || say.noSanctions(to)],
  ];
}

interface Complaint {
  exhibit: Exhibit;
  reasons: string[];
}

const giveRuling = defineForm({
  name: 'give_ruling',
  description: 'Rule on the complaint.',
  args: z.object({
    action: choice(SANCTIONS),
    days: whole(0, 30).optional().describe('For a suspension: 1 to 30'),
    provision: prose(100)
      .meta({ names: ['provision'], needed: true })
      .optional()
      .describe('The rule that it rests on, such as "Article V § 1"'),
    reason: officialReason,
  }),
  find({ action, days, provision: cited = '', reason }, given: OfficialInput<Complaint>) {
    const provision = findProvision(given.constitution.text, cited);
    if (!provision) return say.citeProvision(given);
    if (action === 'suspend' && !days) return say.needsDays(given);
    return { action, days: action === 'suspend' ? days : undefined, provision, reason };
  },
  // A warning, then a removal, then suspensions that grow.
  offline({ constitution: { text: rules }, facts: { exhibit } }) {
    const [offence, priors] = [offenceIn(exhibit.text), exhibit.record.length];
    const provision =
      [offence?.provision, 'Article V'].find((cited) => cited && findProvision(rules, cited)) ??
      provisionsOf(rules)[0]?.heading;
    if (!offence) return { action: 'dismiss', provision, reason: 'It may be unwelcome, but it breaks no rule.' };
    const record =
      priors > 0
        ? `The author has been sanctioned ${priors === 1 ? 'once' : `${priors} times`} before.`
        : 'It is a first offence.';
    return {
      action: ['warn', 'remove'][priors] ?? 'suspend',
      days: Math.max(1, priors),
      provision,
      reason: `${offence.charge}. ${record}`,
    };
  },
});

export const moderator = defineOffice({
  id: 'moderator',
  role: say.moderatorRole,
  matter: ({ exhibit, reasons }: Complaint, to) => [
    ...exhibitMatter(exhibit, to),
    [
      say.complaintsHeading(to, { number: reasons.length }),
      reasons
        .slice(0, 5)
        .map((reason) => block(reason, REASON_LIMIT))
        .join('\n\n'),
    ],
  ],
  forms: { ruling: giveRuling },
});

/** With no exhibit, the ruling is an order of the Steward. */
interface Appealed {
  exhibit?: Exhibit;
  ruling: Ruling;
  statement: string;
}

const giveVerdict = defineForm({
  name: 'give_verdict',
  description: 'Decide the appeal.',
  args: z.object({ verdict: choice(['uphold', 'overturn']), reason: officialReason }),
  find: ({ verdict, reason }) => ({
    outcome: verdict === 'uphold' ? ('upheld' as const) : ('overturned' as const),
    reason,
  }),
  offline({ facts }: OfficialInput<Appealed>, luck) {
    const offence = offenceIn(facts.exhibit?.text ?? '');
    if (!offence) return { verdict: 'overturn', reason: 'I find no rule broken.' };
    return luck < 0.3
      ? { verdict: 'overturn', reason: 'A rule was broken, but a lighter measure would have served.' }
      : { verdict: 'uphold', reason: `${offence.charge}, and the measure fits the record.` };
  },
});

export const appealsJudge = defineOffice({
  id: 'appeals judge',
  role: say.appealsJudgeRole,
  matter: ({ exhibit, ruling, statement }: Appealed, to) => [
    ...(exhibit
      ? exhibitMatter(exhibit, to)
      : ([
          [say.orderHeading(to), `${say.order(to, { name: ruling.subject })}\n${block(ruling.reason, REASON_LIMIT)}`],
        ] as Matter)),
    [say.rulingHeading(to), rulingText(ruling, to, REASON_LIMIT)],
    [say.appealHeading(to), block(statement, REASON_LIMIT)],
  ],
  forms: { reviewing: giveVerdict },
});
