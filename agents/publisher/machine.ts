import { assertEvent, assign, setup } from 'xstate';
import { askToClose, begin, hearClosing, perceive, resultOf, STRIKES } from '../conversation.js';
import { REFLECTION } from '../reflection.js';
import type { Answer, SessionResult } from '../session.js';
import * as desk from './desk.js';

/** One session of a brand account. Every draft comes about in the same way, whether its schedule or a person asked for it. */
export const publisher = setup({
  types: {} as { context: desk.Desk; input: desk.PublisherInput; events: Answer; output: SessionResult },
  actions: {
    perceive: assign(({ context, event }) => {
      assertEvent(event, 'perceived');
      return { ...perceive(context, event.dashboard, event.ownPosts), ...desk.findReplies(context, event.dashboard) };
    }),
    debit: assign(({ context }) => desk.debit(context, desk.jobOf(context) ?? 'reflect')),
    giveUp: assign(({ context }) => desk.giveUp(context, 'The account is out of credits.')),
    askToSearch: assign(({ context }) => desk.askToSearch(context)),
    hearSearch: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      return desk.hearSearch(context, event.reply);
    }),
    askForText: assign(({ context }) => desk.askForText(context)),
    hearDraft: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      return desk.hearDraft(context, event.reply);
    }),
    askToSubmit: assign(({ context }) => desk.askToSubmit(context)),
    takeVerdict: assign(({ context, event }) => {
      assertEvent(event, 'acted');
      return desk.takeVerdict(context, event.outcomes);
    }),
    forgive: assign({ strikes: 0, fault: undefined }),
    askToReflect: assign(({ context }) => askToClose(context, 'reflect')),
    hearReflection: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      const debited = { ...context, ...desk.debit(context, 'reflect') };
      return { changes: debited.changes, ...hearClosing(debited, 'reflect', event.reply) };
    }),
    askNothing: assign({ ask: undefined }),
  },
  guards: {
    'has a text': ({ context }) => context.text !== undefined,
    'cannot pay': ({ context }) => {
      const job = desk.jobOf(context);
      return job !== undefined && !desk.canAfford(context, job);
    },
    'needs news': ({ context }) => desk.jobOf(context) === 'search',
    'has a job': ({ context }) => desk.jobOf(context) !== undefined,
    'wrote, and can pay': ({ context }) => context.history.turns.length > 1 && desk.canAfford(context, 'reflect'),
    'has reflected': ({ context }) => context.closing.length === 0,
    'may reflect again': ({ context }) => context.strikes < STRIKES && desk.canAfford(context, 'reflect'),
  },
}).createMachine({
  id: 'publisher',
  context: ({ input }) => ({ ...input, ...begin(input), replies: [], hasSearched: false, reasons: [] }),
  initial: 'perceiving',
  states: {
    perceiving: { on: { perceived: { target: 'choosing', actions: 'perceive' } } },
    choosing: {
      always: [
        { guard: 'has a text', target: 'checking' },
        { guard: 'cannot pay', actions: 'giveUp' },
        { guard: 'needs news', target: 'searching' },
        { guard: 'has a job', target: 'writing' },
        { guard: 'wrote, and can pay', target: 'closing', actions: 'forgive' },
        { target: 'done', actions: 'forgive' },
      ],
    },
    searching: { entry: 'askToSearch', on: { replied: { target: 'choosing', actions: ['debit', 'hearSearch'] } } },
    writing: { entry: 'askForText', on: { replied: { target: 'choosing', actions: ['debit', 'hearDraft'] } } },
    checking: { entry: 'askToSubmit', on: { acted: { target: 'choosing', actions: 'takeVerdict' } } },
    ...REFLECTION,
  },
  output: ({ context }) => resultOf(context),
});
