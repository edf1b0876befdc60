import { assertEvent, assign, setup } from 'xstate';
import type { Random } from '../../runtime/random.js';
import type { ClosingPhase } from '../closing.js';
import { askToClose, begin, hearClosing, isMute, type Opening, perceive, resultOf, STRIKES } from '../conversation.js';
import type { Answer, SessionResult } from '../session.js';
import { askToAct, askToRun, hasRoundsLeft, hearCalls, type Rounds, takeOutcomes } from './rounds.js';

/** Always three draws, so that the outcome of one never moves another. */
export function drawAfterReflection(random: Random, chances: Record<ClosingPhase, number>): ClosingPhase[] {
  const [mutate, evolve, survey] = [chances.mutate, chances.evolve, chances.survey].map((each) => random.chance(each));
  const phases: ClosingPhase[] = [];
  if (mutate || evolve) phases.push(mutate ? 'mutate' : 'evolve');
  if (survey) phases.push('survey');
  return phases;
}

const closingState = <Phase extends ClosingPhase>(phase: Phase) =>
  ({
    entry: { type: 'askToClose', params: phase },
    on: { replied: { target: 'closing', actions: { type: 'hearClosing', params: phase } } },
  }) as const;

/** One session of a citizen. `context.ask` is what it waits for; `deciding` and `closing` are passed through at once. */
export const citizen = setup({
  types: {} as { context: Rounds; input: Opening; events: Answer; output: SessionResult },
  actions: {
    perceive: assign(({ context, event }) => {
      assertEvent(event, 'perceived');
      return perceive(context, event.dashboard, event.ownPosts);
    }),
    askToAct: assign(({ context }) => askToAct(context)),
    hearCalls: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      return hearCalls(context, event.reply);
    }),
    askToRun: assign(({ context }) => askToRun(context)),
    takeOutcomes: assign(({ context, event }) => {
      assertEvent(event, 'acted');
      return takeOutcomes(context, event.outcomes);
    }),
    forgive: assign({ strikes: 0, fault: undefined }),
    askToClose: assign(({ context }, phase: ClosingPhase) => askToClose(context, phase)),
    hearClosing: assign(({ context, event }, phase: ClosingPhase) => {
      assertEvent(event, 'replied');
      return hearClosing(context, phase, event.reply);
    }),
    askNothing: assign({ ask: undefined }),
  },
  guards: {
    'has calls': ({ context }) => context.calls.length > 0,
    'may try again': ({ context }) => context.strikes > 0 && context.strikes < STRIKES && hasRoundsLeft(context),
    'has rounds left': ({ context }) => hasRoundsLeft(context),
    'struck out': ({ context }) => context.strikes >= STRIKES || isMute(context),
    'next is': ({ context }, phase: ClosingPhase) => context.closing[0] === phase,
  },
}).createMachine({
  id: 'citizen',
  context: ({ input }) => Object.assign(begin(input), { roundsUsed: 0, governanceReads: 0, calls: [] }),
  initial: 'perceiving',
  states: {
    perceiving: { on: { perceived: { target: 'thinking', actions: 'perceive' } } },
    thinking: { entry: 'askToAct', on: { replied: { target: 'deciding', actions: 'hearCalls' } } },
    deciding: {
      always: [
        { guard: 'has calls', target: 'acting' },
        { guard: 'may try again', target: 'thinking' },
        { target: 'closing', actions: 'forgive' },
      ],
    },
    acting: {
      entry: 'askToRun',
      on: {
        acted: [
          { guard: 'has rounds left', target: 'thinking', actions: 'takeOutcomes' },
          { target: 'closing', actions: 'takeOutcomes' },
        ],
      },
    },
    reflecting: closingState('reflect'),
    mutating: closingState('mutate'),
    evolving: closingState('evolve'),
    surveying: closingState('survey'),
    closing: {
      always: [
        { guard: 'struck out', target: 'failed' },
        { guard: { type: 'next is', params: 'reflect' }, target: 'reflecting' },
        { guard: { type: 'next is', params: 'mutate' }, target: 'mutating' },
        { guard: { type: 'next is', params: 'evolve' }, target: 'evolving' },
        { guard: { type: 'next is', params: 'survey' }, target: 'surveying' },
        { target: 'done' },
      ],
    },
    done: { type: 'final', entry: 'askNothing' },
    failed: { type: 'final', entry: 'askNothing' },
  },
  output: ({ context }) => resultOf(context),
});
