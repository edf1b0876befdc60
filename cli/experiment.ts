import { type ExperimentOptions, experiment } from '../study/experiment/experiment.js';
import { reportPause } from './conclude.js';
import { type Flags, optionsOf } from './flags.js';
import { experimentText } from './print/experiment.js';
import { report, shortPath } from './terminal.js';
import { watched } from './watch.js';

type ExperimentFlags = Omit<Flags<ExperimentOptions>, 'arms'> & { arm?: string[] };

export async function action(file: string, flags: ExperimentFlags): Promise<void> {
  const { arm: arms, ...options } = optionsOf(flags);
  const result = await watched(
    (hooks) => experiment(file, { ...options, arms, ...hooks }),
    'run the same command, with the same --out',
  );
  report(result, flags, experimentText);
  reportPause(result, ['experiment', file], { ...flags, out: shortPath(result.dir) });
}
