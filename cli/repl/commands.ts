import { InputError } from '../../runtime/errors.js';
import { didYouMean } from '../../runtime/text.js';
import type { Workbench } from '../../sim/step/workbench.js';
import { printable, say, table } from '../terminal.js';
import type { Console, ReplCommand } from './command.js';
import { DRAFTS } from './drafts.js';
import { LOOKING } from './looking.js';
import { MOVING } from './moving.js';
import { STEWARD } from './steward.js';

export const QUIT = ['quit', 'exit'];

const COMMANDS: Map<string, ReplCommand> = new Map(
  Object.entries({
    ...MOVING,
    ...LOOKING,
    ...DRAFTS,
    ...STEWARD,
    help: {
      args: '[COMMAND]',
      help: 'this list',
      choices: () => [...COMMANDS.keys()],
      run: (_, name) => say(helpText(name)),
    },
    quit: { help: 'leave; what was not saved is gone', run() {} },
  } satisfies Record<string, ReplCommand>),
);

function helpText(only: string): string {
  const shown = [...COMMANDS].filter(([name]) => !COMMANDS.has(only) || name === only);
  return table(
    shown.map(([name, { args = '', help }]) => [`${name} ${args}`, help]),
    '  ',
  );
}

export async function perform(console: Console, line: string): Promise<void> {
  const [, word = '', argument = ''] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
  const name = word.toLowerCase();
  const command = COMMANDS.get(name);
  if (!command) {
    const begun = [...COMMANDS.keys()].find((each) => each.startsWith(name));
    const hint = begun ? ` Did you mean "${begun}"?` : didYouMean(name, [...COMMANDS.keys()]);
    throw new InputError(`Unknown command "${word}".${hint} "help" lists them.`);
  }
  const { args } = command;
  if (argument ? !args : args && !args.startsWith('['))
    throw new InputError(`Usage: ${name} ${args ?? '(with nothing after it)'}`);
  const run = () => command.run(console, argument);
  await (name === 'back' ? run() : console.bench.undoable(line, run));
}

/** For `readline`: the words that could finish a line, and the part of it that they finish. */
export function completions(bench: Workbench, line: string): [string[], string] {
  const [name = '', ...rest] = line.trimStart().split(/\s+/);
  const last = rest.at(-1) ?? name;
  const choices =
    rest.length === 0 ? [...COMMANDS.keys()] : rest.length === 1 ? (COMMANDS.get(name)?.choices?.(bench) ?? []) : [];
  const hits = choices.filter((choice) => choice.startsWith(last)).map(printable);
  return [hits.length === 1 ? [`${hits[0]} `] : hits.slice(0, 200), last];
}
