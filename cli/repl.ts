import { createInterface } from 'node:readline';
import { InputError, Pause } from '../runtime/errors.js';
import { counted } from '../runtime/text.js';
import { Workbench, type WorkbenchOptions } from '../sim/step/workbench.js';
import { fullDisk } from '../sim/store/disk.js';
import { type Flags, optionsOf } from './flags.js';
import { completions, perform, QUIT } from './repl/commands.js';
import { paint, whereText } from './repl/views.js';
import { confirm, say, warn } from './terminal.js';

const HISTORY = 1000;
/** A command that stops within this time of a Ctrl-C needs no word about it. */
const PROMPT_STOP_MS = 300;

function promptOf({ agent, session, stepper }: Workbench): string {
  const state = stepper.isOver ? 'end' : (session?.state ?? 'asleep');
  return `${paint('cyan', agent.name)} ${paint('dim', `t${stepper.moment.tick} ${state}`)}> `;
}

export async function action(source: string | undefined, flags: Flags<WorkbenchOptions>): Promise<void> {
  const bench = await Workbench.open(source, { ...optionsOf(flags), onNotice: warn, confirm });
  const terminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  const lines = createInterface({
    input: process.stdin,
    output: terminal ? process.stdout : undefined,
    terminal,
    historySize: HISTORY,
    completer: (line: string) => completions(bench, line),
  });
  let [isBusy, isInterrupted, isWarned, isClosed] = [false, false, false, false];
  let stopping: NodeJS.Timeout | undefined;
  lines.on('close', () => {
    isClosed = true;
  });
  const leave = () => process.exit(130);
  lines.on('SIGINT', () => {
    if (isBusy) {
      if (isWarned) leave();
      if (isInterrupted) return;
      isInterrupted = true;
      bench.stepper.interrupt();
      stopping = setTimeout(() => {
        isWarned = true;
        warn('\nStopping once the calls in flight are on the tape. Another Ctrl-C leaves, and nothing is saved.');
      }, PROMPT_STOP_MS);
      return;
    }
    if (!lines.line) say('\nType "quit" or press Ctrl-D to leave.');
    lines.write(null, { ctrl: true, name: 'e' });
    lines.write(null, { ctrl: true, name: 'u' });
  });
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
      [isBusy, isInterrupted, isWarned] = [true, false, false];
      await perform(console, line).catch((thrown) => {
        const error = fullDisk(thrown) ?? thrown;
        if (!(error instanceof InputError || error instanceof Pause)) throw error;
        warn(error.message);
        if (error instanceof Pause)
          warn(`${whereText(bench)}\nNo reply is lost. Go on from here, or "save DIR" and resume that.`);
      });
      clearTimeout(stopping);
      isBusy = false;
    }
    ready();
  }
  // Ctrl-D leaves the cursor after the prompt.
  if (terminal && isClosed) say('');
  lines.close();
}
