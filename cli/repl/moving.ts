import { InputError } from '../../runtime/errors.js';
import { clip } from '../../runtime/text.js';
import { type Condition, conditionOf, OFFICIALS, scopeCalled, testsFor } from '../../sim/step/conditions.js';
import { hasEnded, type Move } from '../../sim/step/moves.js';
import type { Workbench } from '../../sim/step/workbench.js';
import { say, table } from '../terminal.js';
import { Missed, type ReplCommand, wholeNumber } from './command.js';
import { conditionText, follow, runOn } from './running.js';
import { whereText } from './views.js';

const following = (help: string, isEnough: (move: Move) => boolean): ReplCommand => ({
  help,
  run: async (console) => void (await follow(console, isEnough)),
});

const ownScope = (bench: Workbench) => (bench.followsOfficials ? OFFICIALS : bench.name);

function conditionIn(bench: Workbench, argument: string, command: string): Condition {
  const [word = '', given, ...rest] = argument.split(/\s+/);
  if (rest.length > 0) throw new InputError(`Usage: ${command} WHAT [NAME|any|officials]`);
  const who = given ? scopeCalled(bench.stepper, given, command) : word === 'sitting' ? OFFICIALS : ownScope(bench);
  return conditionOf(bench.stepper, word, who);
}

const CONDITION: Pick<ReplCommand, 'choices' | 'laterChoices'> = {
  choices: (bench) => [...new Set([...testsFor(bench.stepper, ownScope(bench)).keys(), 'sitting'])],
  laterChoices: (bench) => ['any', 'officials', ...bench.world.agents.keys()],
};

function breakpointsText({ breakpoints }: Workbench): string {
  const rows = [...breakpoints].map(([number, condition]) => [String(number), conditionText(condition)]);
  return table(rows, '  ') || 'There are no breakpoints. Set one, as with "break refusal any".';
}

export const MOVING: Record<string, ReplCommand> = {
  step: {
    args: '[N]',
    help: "one transition of the agent's machine, or N; the world runs on until it wakes",
    async run(console, argument) {
      let left = wholeNumber(argument || '1', 'step 3', 1);
      await follow(console, () => --left === 0);
    },
  },
  round: following(
    'one reply of the model, and the results of its calls',
    ({ from, answer, session }) =>
      from !== 'perceiving' && answer.type !== 'convened' && session.ask?.type !== 'network',
  ),
  session: following("to the end of the agent's session", ({ session }) => hasEnded(session)),
  tick: {
    args: '[N]',
    help: 'to the end of this tick, or of N ticks',
    async run(console, argument) {
      await runOn(console, { tick: console.bench.world.totals.ticks + wholeNumber(argument || '1', 'tick 3') });
    },
  },
  until: {
    args: 'WHAT [WHO]',
    help: 'WHAT is a state, a tool, "refusal", "gate", "unusable", "failure" or "sitting"; WHO is a name, "any" or "officials"',
    ...CONDITION,
    async run(console, argument) {
      const { bench, interrupted } = console;
      const goal = conditionIn(bench, argument, 'until');
      const wasOver = bench.stepper.isOver;
      if ((await runOn(console, { goal })) || interrupted()) return;
      const remedy = wasOver ? '"goto TICK" goes to an earlier tick' : '"back" returns to where you were';
      throw new Missed(`Not reached: ${conditionText(goal)}. ${remedy}.`);
    },
  },
  break: {
    args: '[WHAT [WHO]]',
    help: 'have continue, tick and until stop at what "until" can wait for; alone, list the breakpoints',
    ...CONDITION,
    run({ bench }, argument) {
      if (!argument) return say(breakpointsText(bench));
      const condition = conditionIn(bench, argument, 'break');
      const same = [...bench.breakpoints].find(([, each]) => conditionText(each) === conditionText(condition));
      const number = same?.[0] ?? Math.max(0, ...bench.breakpoints.keys()) + 1;
      bench.breakpoints.set(number, condition);
      say(`Breakpoint ${number}: ${conditionText(condition)}. "continue" runs to it.`);
    },
  },
  unbreak: {
    args: '[N]',
    help: 'remove a breakpoint, or all',
    choices: (bench) => [...bench.breakpoints.keys()].map(String),
    run({ bench }, argument) {
      if (!argument) bench.breakpoints.clear();
      else if (!bench.breakpoints.delete(wholeNumber(argument, 'unbreak 1')))
        throw new InputError(`There is no breakpoint ${argument}. "break" lists them.`);
      say(bench.breakpoints.size > 0 ? breakpointsText(bench) : 'No breakpoint is left.');
    },
  },
  continue: { help: 'to the next breakpoint, or to the end', run: async (console) => void (await runOn(console, {})) },
  goto: {
    args: 'TICK',
    help: 'to the start of any tick, earlier or later',
    async run(console, argument) {
      const { bench } = console;
      const ticks = wholeNumber(argument, 'goto 0');
      if (ticks <= bench.world.totals.ticks) await bench.goTo({ ...bench.stepper.mark, ticks, steps: 0 });
      await runOn(console, { tick: ticks, ignoresBreakpoints: true });
    },
  },
  back: {
    help: 'undo the last command that moved or changed anything',
    async run({ bench }) {
      const undone = await bench.back();
      say(
        undone
          ? `Undid "${clip(undone, 40)}". ${whereText(bench)}`
          : 'There is nothing to undo. "goto TICK" goes further back.',
      );
    },
  },
};
