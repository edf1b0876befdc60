import { z } from 'zod';
import { amend, SECTION_LIMIT } from '../../constitution/amend.js';
import type { Constitution } from '../../constitution/gate.js';
import { findProvision } from '../../constitution/provisions.js';
import { SANCTIONS } from '../../runtime/protocol/civic-views.js';
import { choice, forgiving, text, whole } from '../../runtime/protocol/fields.js';
import { inert } from '../prompt/quote.js';

const reason = text(1000).describe('In two or three sentences');

/** What an official's answer is checked against. */
export interface Law {
  constitution: Constitution;
  /** A policy may add a section. Only a constitutional change may replace one. */
  mayReplace?: boolean;
}

function form<Args extends z.ZodObject, Finding extends object>(
  description: string,
  args: Args,
  /** What the answer comes to, or the reason to send it back. */
  find: (args: z.output<Args>, law: Law) => Finding | string,
) {
  return { description, args, find: (given: unknown, law: Law) => find(given as z.output<Args>, law) };
}

/** An official answers by calling one of these tools, so that no text of an agent can be taken for its answer. */
export const FORMS = {
  give_ruling: form(
    'Rule on the complaint.',
    z.object({
      action: choice(SANCTIONS),
      days: whole(0, 30).optional().describe('For a suspension: 1 to 30'),
      provision: text(100)
        .meta({ names: ['provision'], needed: true })
        .optional()
        .describe('The rule that it rests on, such as "Article V § 1"'),
      reason,
    }),
    ({ action, days, provision: cited = '', reason }, { constitution }) => {
      const provision = findProvision(constitution.text, cited);
      if (!provision)
        return 'Cite a provision that exists, by its article and section. A dismissal cites the rule that was not broken.';
      if (action === 'suspend' && !days) return 'A suspension needs "days", from 1 to 30.';
      return { action, days: action === 'suspend' ? days : undefined, provision, reason };
    },
  ),
  give_verdict: form(
    'Decide the appeal.',
    z.object({ verdict: choice(['uphold', 'overturn']), reason }),
    ({ verdict, reason }) => ({
      outcome: verdict === 'uphold' ? ('upheld' as const) : ('overturned' as const),
      reason,
    }),
  ),
  give_opinion: form(
    'Give your opinion of the proposal, before you hear the others.',
    z.object({ opinion: reason }),
    (args) => args,
  ),
  cast_ballot: form(
    'Vote, once you have read the other opinions.',
    z.object({ vote: choice(['yes', 'no']), reason }),
    (args) => args,
  ),
  draft_section: form(
    'Write the one section that carries out the decision.',
    z.object({
      article: forgiving(String, z.union([z.string().max(100), z.int()]))
        .meta({ names: ['article'] })
        .describe('Such as "V"'),
      section: whole(1, 999).optional().describe('Only to replace that section. Leave it out to add one'),
      title: text(80),
      text: text(SECTION_LIMIT).describe('One paragraph'),
    }),
    ({ article, section, title, text }, { constitution, mayReplace }) => {
      const patch = { article: String(article), section, title: inert(title), text: inert(text) };
      const amended = amend(constitution, patch);
      const added = amend(constitution, { ...patch, section: undefined });
      if (mayReplace || typeof amended === 'string' || JSON.stringify(added) === JSON.stringify(amended))
        return amended;
      return 'A policy may add a section, but not replace one. Leave "section" out.';
    },
  ),
};

export type FormName = keyof typeof FORMS;
export type Finding<Name extends FormName> = Exclude<ReturnType<(typeof FORMS)[Name]['find']>, string>;
export type Findings = { [Name in FormName]?: Finding<Name> };
