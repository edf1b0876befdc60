import { assertEvent, assign, setup } from 'xstate';
import { extended, type Reply } from '../../runtime/model/request.js';
import { STRIKES } from '../conversation.js';
import type { FormName } from './forms.js';
import { type Hearing, type HearingInput, hear } from './hearing.js';

export type OfficialEvent = { type: 'replied'; reply: Reply } | { type: 'heard'; opinions: string };

const officials = setup({
  types: {} as { context: Hearing; input: HearingInput; events: OfficialEvent },
  actions: {
    want: assign((_, form: FormName | undefined) => ({ form })),
    hear: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      return hear(context, event.reply);
    }),
    listen: assign(({ context, event }) => {
      assertEvent(event, 'heard');
      return { history: extended(context.history, { role: 'user', content: event.opinions }) };
    }),
  },
  guards: {
    answered: ({ context }) => context.form === undefined,
    'struck out': ({ context }) => context.strikes >= STRIKES,
  },
});

const context = ({ input }: { input: HearingInput }): Hearing => ({
  ...input,
  discarded: [],
  strikes: 0,
  findings: {},
});

/** A state that asks the model until it has filled in `form`. */
const asking = (form: FormName, next: string) =>
  ({
    entry: { type: 'want', params: form },
    on: { replied: { actions: 'hear' } },
    always: [
      { guard: 'answered', target: next },
      { guard: 'struck out', target: 'failed' },
    ],
  }) as const;

const endings = {
  done: { type: 'final' },
  failed: { type: 'final', entry: { type: 'want', params: undefined } },
} as const;

function singleQuestion(id: string, state: string, form: FormName) {
  return officials.createMachine({
    id,
    context,
    initial: state,
    states: { [state]: asking(form, 'done'), ...endings },
  });
}

export const moderator = singleQuestion('moderator', 'ruling', 'give_ruling');
export const appealsJudge = singleQuestion('appeals judge', 'reviewing', 'give_verdict');
export const clerk = singleQuestion('clerk', 'drafting', 'draft_section');

/** A seat of the council gives its opinion alone, reads the others', and votes. */
export const councillor = officials.createMachine({
  id: 'councillor',
  context,
  initial: 'opining',
  states: {
    opining: asking('give_opinion', 'listening'),
    listening: { on: { heard: { target: 'voting', actions: 'listen' } } },
    voting: asking('cast_ballot', 'done'),
    ...endings,
  },
});

export type OfficialMachine = typeof moderator | typeof councillor;
