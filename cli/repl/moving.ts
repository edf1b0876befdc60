import { isRefusal } from '../../agents/kit/tool.js';
import { parseArgs, unknownTool } from '../../agents/tools/calls.js';
import { InputError, messageOf } from '../../runtime/errors.js';
import type { Block, ToolCall } from '../../runtime/model/request.js';
import { callBlock } from '../../runtime/model/tidy.js';
import { clip, didYouMean } from '../../runtime/text.js';
import type { Move, Workbench } from '../../sim/step/workbench.js';
import { ProgressLine } from '../progress.js';
import { say } from '../terminal.js';
import type { Console, ReplCommand } from './command.js';
import { changeText, moveText, paint, whereText } from './views.js';

/** A command that ends sooner gets no progress bar. */
const QUICK_MS = 300;

const cohortOf = ({ stepper, agent }: Workbench) => stepper.run.engine.cohorts.get(agent.cohort);
const toolsOf = (bench: Workbench) => cohortOf(bench)?.offered ?? [];

/** The states in which the agent's machine can be found. It passes straight through the others. */
function statesOf(bench: Workbench): string[] {
  const { states = {} } = cohortOf(bench)?.definition.machine ?? {};
  return Object.keys(states).filter((name) => !states[name]?.always && name !== 'perceiving');
}

function wholeNumber(text: string, usage: string): number {
  if (!/^\d+$/.test(text)) throw new InputError(`Give a whole number, as in "${usage}".`);
  return Number(text);
}

function stoppedText(bench: Workbench, isInterrupted: boolean): string {
  return `${isInterrupted ? 'Interrupted. ' : ''}${whereText(bench)}`;
}

/** Moves until `isEnough`, and says whether it got there. With `quiet`, only the last move is shown. */
async function move(
  { bench, show, interrupted }: Console,
  isEnough: (move: Move) => boolean,
  quiet = false,
): Promise<boolean> {
  for await (const each of bench.moves(interrupted)) {
    const enough = isEnough(each);
    const { tick, wave } = bench.stepper.moment;
    if (quiet ? enough : each.from === 'perceiving')
      show(paint('dim', `${bench.agent.name}, tick ${tick}, wave ${wave}`));
    if (enough || !quiet) show(moveText(each));
    if (enough) return true;
  }
  say(stoppedText(bench, interrupted()));
  return false;
}

function moving(help: string, isEnough: (move: Move) => boolean): ReplCommand {
  return { help, run: async (console) => void (await move(console, isEnough)) };
}

async function runTo({ bench, interrupted }: Console, tick: number): Promise<void> {
  const { stepper } = bench;
  const [progress, began] = [new ProgressLine(), Date.now()];
  const isThere = () => {
    const { ticks } = bench.world.totals;
    const done = ticks + stepper.moment.wave / stepper.run.engine.scenario.waves;
    if (Date.now() - began > QUICK_MS)
      progress.update({ done, ticks: Math.min(tick, stepper.plannedTicks), costUsd: stepper.run.tape.spend.usd });
    return interrupted() || ticks >= tick;
  };
  try {
    for await (const _ of bench.moves(isThere));
  } finally {
    progress.clear();
  }
  say(stoppedText(bench, interrupted()));
}

const waitsForModel = ({ session }: Move) => session.ask?.type === 'model';

async function answer(console: Console, block: Block): Promise<void> {
  const { bench } = console;
  if (bench.session?.ask?.type !== 'model' && !(await move(console, waitsForModel))) return;
  bench.give({ stop: 'end', content: [block] });
  await move(console, ({ session }) => session.ask?.type !== 'network');
}

function callFrom(bench: Workbench, argument: string): ToolCall {
  const [, name = '', json = ''] = /^(\S*)\s*(.*)$/s.exec(argument) ?? [];
  let input: unknown;
  try {
    input = JSON.parse(json || '{}');
  } catch (error) {
    throw new InputError(`The arguments are not JSON (${messageOf(error)}). Try: call search_posts {"query": "tides"}`);
  }
  const call = callBlock('given', name, input) as ToolCall;
  const known = name.toLowerCase();
  const tool = toolsOf(bench).includes(known) && bench.stepper.run.engine.platform.tools.get(known);
  const checked = tool ? parseArgs({ ...call, args: call.input }, tool.args) : unknownTool(name, toolsOf(bench), {});
  if (isRefusal(checked)) throw new InputError(checked.message);
  return call;
}

export const MOVING: Record<string, ReplCommand> = {
  step: moving("one transition of the agent's machine; the world runs on until it wakes", () => true),
  round: moving(
    'one reply of the model, and the results of its calls',
    (each) => each.from !== 'perceiving' && each.session.ask?.type !== 'network',
  ),
  session: moving("to the end of the agent's session", ({ session }) => !session.ask),
  tick: {
    args: '[N]',
    help: 'to the end of this tick, or of N ticks',
    run(console, argument) {
      const tick = console.bench.world.totals.ticks + wholeNumber(argument || '1', 'tick 3');
      return runTo(console, tick);
    },
  },
  until: {
    args: 'STATE_OR_TOOL',
    help: 'until the agent enters that state or calls that tool',
    choices: (bench) => [...statesOf(bench), ...toolsOf(bench)],
    async run(console, argument) {
      const choices = [...statesOf(console.bench), ...toolsOf(console.bench)];
      // The phases go by their verbs too: "reflect" for "reflecting".
      const goal = choices.find((choice) => [argument, `${argument.replace(/e$/, '')}ing`].includes(choice));
      if (!goal)
        throw new InputError(
          `"${argument}" is no state or tool.${didYouMean(argument, choices)} There are: ${choices.join(', ')}.`,
        );
      const isThere = ({ session: { state, ask } }: Move) =>
        state === goal || (ask?.type === 'network' && ask.operations.some(({ name }) => name.toLowerCase() === goal));
      await move(console, isThere, true);
    },
  },
  goto: {
    args: 'TICK',
    help: 'to the start of any tick, earlier or later',
    async run(console, argument) {
      const { bench } = console;
      const ticks = wholeNumber(argument, 'goto 0');
      if (ticks <= bench.world.totals.ticks) await bench.goTo({ ...bench.stepper.mark, ticks, steps: 0 });
      await runTo(console, ticks);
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
  call: {
    args: 'TOOL [JSON]',
    help: "call a tool in the model's place",
    choices: (bench) => [...toolsOf(bench)],
    run: (console, argument) => answer(console, callFrom(console.bench, argument)),
  },
  reply: {
    args: 'TEXT',
    help: "answer with text in the model's place; \\n starts a new line",
    run: (console, text) => answer(console, { type: 'text', text: text.replaceAll('\\n', '\n') }),
  },
  reload: {
    help: "read the agent's soul and memory files again, and show how its prompt changed",
    async run({ bench, show }) {
      const { session } = bench;
      const before = session?.history.turns.length ? session.history : bench.opening;
      if (!(await bench.reload())) return say(`Nothing has changed. Edit ${bench.soulFile}, then reload.`);
      show(changeText(before, bench.opening));
      if (session) say(`Its session starts again. ${whereText(bench)}`);
      else if (bench.stepper.isOver) say('The run is over. To try this, "goto TICK" and "reload" there.');
      else say('This holds from its next session on.');
    },
  },
};
