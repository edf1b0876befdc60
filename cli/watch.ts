import { dollars } from '../runtime/model/prices.js';
import type { ProviderOptions } from '../sim/run/options.js';
import type { RunSummary } from '../sim/run/summary.js';
import { fullDisk } from '../sim/store/disk.js';
import type { Flags } from './flags.js';
import { shortPath, summaryText } from './print/summary.js';
import { ProgressLine } from './progress.js';
import { command, confirm, EXIT, report, warn } from './terminal.js';

/** A parent such as npm passes on the signal that the terminal has just sent here too. */
export const ECHO_MS = 200;

type Hooks = Pick<ProviderOptions, 'signal' | 'onProgress' | 'onNotice' | 'onDownload' | 'confirm'>;

/** Runs `work` with a progress line. The first Ctrl-C pauses it, and the second stops at once. */
export async function watched<T>(
  work: (hooks: Hooks) => Promise<T>,
  toGoOn = `${command('resume', 'RUN')}, with the run's folder`,
  unit = 'tick',
): Promise<T> {
  const line = new ProgressLine();
  const interrupt = new AbortController();
  const onNotice = (message: string) => {
    line.clear();
    warn(message);
  };
  let interruptedAt = 0;
  const onSignal = () => {
    if (interrupt.signal.aborted && Date.now() - interruptedAt > ECHO_MS) {
      onNotice(`Stopped. Only the calls in flight are lost. To go on: ${toGoOn}.`);
      process.exit(EXIT.paused);
    }
    if (interrupt.signal.aborted) return;
    interruptedAt = Date.now();
    onNotice('Pausing once the calls in flight are on the tape. Press Ctrl-C again to stop now.');
    interrupt.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  try {
    return await work({
      signal: interrupt.signal,
      onNotice,
      confirm,
      onProgress: (progress) => line.update(progress, unit),
      onDownload: (progress) => line.download(progress),
    });
  } catch (error) {
    // The disk may fill before a run is open, and so can give no summary.
    throw fullDisk(error) ?? error;
  } finally {
    line.clear();
    process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
  }
}

/** The value of `--budget` to suggest once the money has run out. */
export function raisedBudget(spent: { costUsd: number; unconfirmedUsd: number }, budget = 0): string {
  return dollars(Math.max(2 * (spent.costUsd + spent.unconfirmedUsd), 2 * budget, 1)).slice(1);
}

/** A run folder stores no address, plugin or limit, so the command repeats them. */
export function resumeCommand(run: RunSummary, flags: Flags<ProviderOptions>): string {
  const { dir, pause } = run;
  const { baseUrl = [], plugin = [], concurrency, rpm, patience, timeout, context, batch, keepGoing } = flags;
  const maxCalls = pause?.kind === 'calls' ? 2 * Math.max(500, run.unpricedCalls) : flags.maxCalls;
  const limits = Object.entries({ concurrency, rpm, patience, timeout, context, 'max-calls': maxCalls }).filter(
    ([, value]) => value !== undefined,
  );
  return command(
    'resume',
    shortPath(dir),
    ...[baseUrl].flat().flatMap((url) => ['--base-url', url.replace(/\/\/[^/@]*@/, '//')]),
    ...plugin.flatMap((file) => ['--plugin', file]),
    ...limits.flatMap(([name, value]) => [`--${name}`, String(value)]),
    ...(batch && pause?.kind !== 'model' ? ['--batch'] : []),
    ...(keepGoing ? ['--keep-going'] : []),
    ...(pause?.kind === 'budget' ? ['--budget', raisedBudget(run, flags.budget)] : []),
  );
}

/** Prints how a run came out, and sets the exit status. */
export function conclude(run: RunSummary, flags: Flags<ProviderOptions>, next?: string[][]): void {
  report(run, flags, () => summaryText(run, next));
  if (flags.json) for (const note of run.notes) warn(note);
  if (run.status === 'done') return;
  warn(`\n${run.pause?.message ?? ''}\nNothing is lost. To go on:\n  ${resumeCommand(run, flags)}`);
  process.exitCode = EXIT.paused;
}
