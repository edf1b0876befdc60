import {
  assign,
  begin,
  outcomesIn,
  REFLECTION,
  replyIn,
  STRIKES,
  sessionSetup,
  viewIn,
} from '../../agents/kit/index.js';
import type { Feeds } from '../forum/index.js';
import * as work from './work.js';

/** One session of a brand account. Every draft comes about in the same way, whether its schedule or a person asked for it. */
export const machine = sessionSetup<work.PublisherContext, work.PublisherInput>()
  .extend({
    actions: {
      findReplies: assign(({ context, event }) =>
        work.findReplies(context, viewIn(event, 'feeds') as Feeds, Boolean(viewIn(event, 'suspendedUntil'))),
      ),
      debit: assign(({ context }) => work.debit(context, work.jobOf(context) ?? 'reflect')),
      giveUp: assign(({ context }) => work.giveUp(context, 'The account is out of credits.')),
      askToSearch: assign(({ context }) => work.askToSearch(context)),
      hearSearch: assign(({ context, event }) => work.hearSearch(context, replyIn(event))),
      askForText: assign(({ context }) => work.askForText(context)),
      hearDraft: assign(({ context, event }) => work.hearDraft(context, replyIn(event))),
      askToSubmit: assign(({ context }) => work.askToSubmit(context)),
      takeVerdict: assign(({ context, event }) => work.takeVerdict(context, outcomesIn(event))),
    },
    guards: {
      'has a text': ({ context }) => context.text !== undefined,
      'cannot pay': ({ context }) => {
        const job = work.jobOf(context);
        return job !== undefined && !work.canAfford(context, job);
      },
      'needs news': ({ context }) => work.jobOf(context) === 'search',
      'has a job': ({ context }) => work.jobOf(context) !== undefined,
      'wrote, and can pay': ({ context }) => context.history.turns.length > 1 && work.canAfford(context, 'reflect'),
      'may reflect again, and can pay': ({ context }) =>
        context.strikes < STRIKES && work.canAfford(context, 'reflect'),
    },
  })
  .createMachine({
    id: 'publisher',
    context: ({ input }) => ({ ...begin(input), spent: 0, replies: [], hasSearched: false, reasons: [] }),
    initial: 'perceiving',
    states: {
      perceiving: { on: { perceived: { target: 'choosing', actions: ['perceive', 'findReplies'] } } },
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
      reflecting: { ...REFLECTION.reflecting, exit: 'debit' },
      closing: {
        always: [
          { guard: 'has reflected', target: 'done' },
          { guard: 'may reflect again, and can pay', target: 'reflecting' },
          { target: 'failed' },
        ],
      },
    },
    output: ({ context }) => work.resultWithCredits(context),
  });
