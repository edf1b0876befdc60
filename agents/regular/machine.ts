import { assertEvent, assign, setup } from 'xstate';
import { askToClose, begin, hearClosing, perceive, resultOf, STRIKES } from '../conversation.js';
import { REFLECTION } from '../reflection.js';
import type { Answer, SessionResult } from '../session.js';
import type { Piece } from './plan.js';
import * as routine from './routine.js';

type Context = routine.Routine;

const hasTime = ({ tasks, elapsedMs, timeMs }: Context) => tasks.length > 0 && elapsedMs < timeMs;

/** One session of a forum regular. The machine chooses what to do, and the model only writes. */
export const regular = setup({
  types: {} as { context: Context; input: routine.RegularInput; events: Answer; output: SessionResult },
  actions: {
    plan: assign(({ context, event }) => {
      assertEvent(event, 'perceived');
      return { ...perceive(context, event.dashboard, event.ownPosts), ...routine.plan(context, event.dashboard) };
    }),
    takeUp: assign(({ context: { tasks } }) => ({ ...routine.takeUp(tasks[0] as Piece), tasks: tasks.slice(1) })),
    askToRead: assign(({ context }) => routine.askToRead(context)),
    takeReading: assign(({ context, event }) => {
      assertEvent(event, 'acted');
      return routine.takeReading(context, event.outcomes);
    }),
    askToGesture: assign(({ context }) => routine.askToGesture(context)),
    askForPart: assign(({ context }) => routine.askForPart(context)),
    hearPart: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      return routine.hearPart(context, event.reply);
    }),
    askToPublish: assign(({ context }) => routine.askToPublish(context)),
    takeVerdict: assign(({ context, event }) => {
      assertEvent(event, 'acted');
      return routine.takeVerdict(context, event.outcomes);
    }),
    forgive: assign({ strikes: 0, fault: undefined }),
    askToReflect: assign(({ context }) => askToClose(context, 'reflect')),
    hearReflection: assign(({ context, event }) => {
      assertEvent(event, 'replied');
      return hearClosing(context, 'reflect', event.reply);
    }),
    askNothing: assign({ ask: undefined }),
  },
  guards: {
    'has a gesture': ({ context }) => context.gestures.length > 0,
    'piece is written': ({ context }) => routine.isWritten(context),
    'has a piece in hand': ({ context }) => context.piece !== undefined,
    'must read first': ({ context }) => hasTime(context) && ['visit', 'letter'].includes(context.tasks[0]?.kind ?? ''),
    'has a task and time': ({ context }) => hasTime(context),
    'has reflected': ({ context }) => context.closing.length === 0,
    'may reflect again': ({ context }) => context.strikes < STRIKES,
  },
}).createMachine({
  id: 'regular',
  context: ({ input }) => ({
    ...input,
    ...begin(input),
    tasks: [],
    texts: [],
    rejections: 0,
    gestures: [],
    commentsLeft: 0,
    elapsedMs: 0,
    neighbours: [],
  }),
  initial: 'perceiving',
  states: {
    perceiving: { on: { perceived: { target: 'choosing', actions: 'plan' } } },
    choosing: {
      always: [
        { guard: 'has a gesture', target: 'reacting' },
        { guard: 'piece is written', target: 'publishing' },
        { guard: 'has a piece in hand', target: 'writing' },
        { guard: 'must read first', target: 'reading' },
        { guard: 'has a task and time', target: 'writing', actions: 'takeUp' },
        { target: 'closing', actions: 'forgive' },
      ],
    },
    reading: { entry: 'askToRead', on: { acted: { target: 'choosing', actions: 'takeReading' } } },
    writing: { entry: 'askForPart', on: { replied: { target: 'choosing', actions: 'hearPart' } } },
    publishing: { entry: 'askToPublish', on: { acted: { target: 'choosing', actions: 'takeVerdict' } } },
    reacting: { entry: 'askToGesture', on: { acted: 'choosing' } },
    ...REFLECTION,
  },
  output: ({ context }) => resultOf(context),
});
