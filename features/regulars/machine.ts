import {
  assign,
  begin,
  outcomesIn,
  REFLECTION,
  replyIn,
  resultOf,
  sessionSetup,
  viewIn,
} from '../../agents/kit/index.js';
import type { Feeds } from '../forum/index.js';
import type { Piece } from './plan.js';
import * as routine from './routine.js';

type Context = routine.Routine;

const hasTime = ({ tasks, elapsedMs, timeMs }: Context) => tasks.length > 0 && elapsedMs < timeMs;

/** One session of a forum regular. The machine chooses what to do, and the model only writes. */
export const machine = sessionSetup<Context, routine.RegularInput>()
  .extend({
    actions: {
      plan: assign(({ context, event }) =>
        routine.plan(context, viewIn(event, 'feeds') as Feeds, Boolean(viewIn(event, 'suspendedUntil'))),
      ),
      takeUp: assign(({ context: { tasks } }) => ({ ...routine.takeUp(tasks[0] as Piece), tasks: tasks.slice(1) })),
      askToRead: assign(({ context }) => routine.askToRead(context)),
      takeReading: assign(({ context, event }) => routine.takeReading(context, outcomesIn(event))),
      askToGesture: assign(({ context }) => routine.askToGesture(context)),
      askForPart: assign(({ context }) => routine.askForPart(context)),
      hearPart: assign(({ context, event }) => routine.hearPart(context, replyIn(event))),
      askToPublish: assign(({ context }) => routine.askToPublish(context)),
      takeVerdict: assign(({ context, event }) => routine.takeVerdict(context, outcomesIn(event))),
    },
    guards: {
      'has a gesture': ({ context }) => context.gestures.length > 0,
      'piece is written': ({ context }) => routine.isWritten(context),
      'has a piece in hand': ({ context }) => context.piece !== undefined,
      'must read first': ({ context }) =>
        hasTime(context) && ['visit', 'letter'].includes(context.tasks[0]?.kind ?? ''),
      'has a task and time': ({ context }) => hasTime(context),
    },
  })
  .createMachine({
    id: 'regular',
    context: ({ input }) => ({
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
      perceiving: { on: { perceived: { target: 'choosing', actions: ['perceive', 'plan'] } } },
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
