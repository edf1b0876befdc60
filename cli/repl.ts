import { createInterface } from 'node:readline';
import { InputError, Pause } from '../runtime/errors.js';
import { counted } from '../runtime/text.js';
import { Workbench, type WorkbenchOptions } from '../sim/step/workbench.js';
import { type Flags, optionsOf } from './flags.js';
import { completions, perform, QUIT } from './repl/commands.js';
import { paint, whereText } from './repl/views.js';
import { say, warn } from './terminal.js';

const HISTORY = 1000;

function promptOf({ agent, session, stepper }: Workbench): string {
  const state = stepper.isOver ? 'end' : (session?.state ?? 'asleep');
  return `${paint('cyan', agent.name)} ${paint('dim', `t${stepper.moment.tick} ${state}`)}> `;
}

export async function action(source: string | undefined, flags: Flags<WorkbenchOptions>): Promise<void> {
  const bench = await Workbench.open(source, { ...optionsOf(flags), onNotice: warn });
  const terminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  const lines = createInterface({
    input: process.stdin,
    output: terminal ? process.stdout : undefined,
    terminal,
    historySize: HISTORY,
    completer: (line: string) => completions(bench, line),
  });
  let [isBusy, isInterrupted, isClosed] = [false, false, false];
  lines.on('close', () => {
    isClosed = true;
  });
  lines.on('SIGINT', () => {
    isInterrupted = isBusy;
    if (isBusy) return warn('Stopping once the calls in flight are on the tape.');
    if (!lines.line) say('\nType "quit" or press Ctrl-D to leave.');
    lines.write(null, { ctrl: true, name: 'e' });
    lines.write(null, { ctrl: true, name: 'u' });
  });
  const leave = () => process.exit(130);
  process
    .on('SIGINT', leave)
    .on('SIGTERM', leave)
    .on('SIGHUP', leave)
    .on('exit', () => bench.close());

  const show = (text: string) => process.stdout.write(`${text}\n`);
  const console = { bench, show, batch: flags.batch ?? false, interrupted: () => isInterrupted };
  const ready = () => {
    lines.setPrompt(promptOf(bench));
    if (terminal && !isClosed) lines.prompt();
  };
  say(`${counted(bench.world.agents.size, 'agent')}, on a scratch copy. ${whereText(bench)}`);
  say(
    `Try ${bench.stepper.isOver ? '"goto 0" or "memory"' : '"step", "prompt" or "session"'}; "help" lists every command.`,
  );
  ready();
  for await (const typed of lines) {
    const line = typed.trim();
    if (QUIT.includes(line.toLowerCase())) break;
    if (line && !line.startsWith('#')) {
      // A script's output reads like a session at the keyboard.
      if (!terminal) say(`> ${line}`);
      [isBusy, isInterrupted] = [true, false];
      await perform(console, line).catch((error) => {
        if (!(error instanceof InputError || error instanceof Pause)) throw error;
        warn(
          error instanceof Pause
            ? `${error.message}\nThe run stands where it stood. "save DIR" keeps it.`
            : error.message,
        );
      });
      isBusy = false;
    }
    ready();
  }
  lines.close();
}
