import { type ExperimentOptions, experiment } from '../study/experiment/experiment.js';
import type { ExperimentResult } from '../study/experiment/results.js';
import { type Flags, optionsOf } from './flags.js';
import { experimentText } from './print/experiment.js';
import { shortPath } from './print/summary.js';
import { command, EXIT, report, warn } from './terminal.js';
import { raisedBudget, watched } from './watch.js';

type ExperimentFlags = Omit<Flags<ExperimentOptions>, 'arms'> & { arm?: string[] };

/** The same command, less any password, and with more money if that ran out. */
function againCommand(file: string, result: ExperimentResult, flags: ExperimentFlags): string {
  const { json: _, transcripts, batch, keepGoing, confine, ...given } = flags;
  const budget = result.pause?.kind === 'budget' ? raisedBudget(result, result.budgetUsd) : given.budget;
  const words = Object.entries({ ...given, out: shortPath(result.dir), budget }).flatMap(([name, values]) =>
    [values ?? []]
      .flat()
      .flatMap((value) => [
        `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
        String(value).replace(/\/\/[^/]*@/, '//PASSWORD@'),
      ]),
  );
  const switches = [
    batch ? '--batch' : [],
    keepGoing ? '--keep-going' : [],
    confine ? '--confine' : [],
    transcripts === false ? '--no-transcripts' : [],
  ].flat();
  return command('experiment', file, ...words, ...switches);
}

export async function action(file: string, flags: ExperimentFlags): Promise<void> {
  const { arm: arms, ...options } = optionsOf(flags);
  const result = await watched(
    (hooks) => experiment(file, { ...options, arms, ...hooks }),
    'run the same command, with the same --out',
  );
  report(result, flags, experimentText);
  if (result.status === 'done') return;
  warn(`\n${result.pause?.message ?? ''}\nNothing is lost. To go on:\n  ${againCommand(file, result, flags)}`);
  process.exitCode = EXIT.paused;
}
