// The table of the council's decisions, and its metrics.
import { countOf, defineTable, type Metric, type Streams, WHEN } from '../../agents/kit/index.js';
import type { Decision } from './state.js';

const decisions = defineTable({
  description: 'A row for each proposal that the council decided on.',
  columns: {
    id: ['text', 'Unique'],
    ...WHEN,
    proposal: ['text', 'The post that proposed it'],
    title: ['text', 'The title of that'],
    category: ['text', '`routine`, `policy` or `constitutional`'],
    outcome: ['text', '`passed`, `failed` or `vetoed`'],
    yes: ['integer', 'The seats that voted for it'],
    no: ['integer', 'The seats that voted against it'],
    steward: ['text', "The Steward's vote: `yes`, `no` or `veto`"],
    provision: ['text?', 'The part of the constitution that it amended, if any'],
    amendment: ['text?', 'The text of that amendment'],
  },
  *rows(_, past) {
    for (const [decision, when] of past.events<Decision>('decision')) {
      const { id, proposal, title, category, outcome, seats, steward, amendment } = decision;
      yield {
        id,
        ...when,
        proposal,
        title,
        category,
        outcome,
        yes: countOf(seats, ({ vote }) => vote === 'yes'),
        no: countOf(seats, ({ vote }) => vote === 'no'),
        steward,
        provision: amendment?.provision ?? null,
        amendment: amendment?.text ?? null,
      };
    }
  },
});

export const councilTables = { decisions };

export const councilMetrics: Record<string, Metric<Streams<typeof councilTables>>> = {
  decisions: { description: 'Proposals that the council decided on', value: ({ decisions }) => countOf(decisions) },
  amendments: {
    description: 'Decisions that amended the constitution',
    value: ({ decisions }) => countOf(decisions, ({ amendment }) => amendment !== null),
  },
};
