import { InputError } from '../runtime/errors.js';
import type { RunOptions } from '../sim/run/options.js';
import { simulate } from '../study/runs.js';
import { conclude } from './conclude.js';
import { type Flags, optionsOf } from './flags.js';
import { nextSteps } from './print/summary.js';
import { say, shortPath, warn } from './terminal.js';
import { watched } from './watch.js';

/** The run is done by now, so a report that cannot be written does not fail it. */
async function reportDemo(dir: string, json?: boolean): Promise<void> {
  const { report } = await import('../study/report/report.js');
  try {
    const { file } = await report(dir);
    if (!json) say(`\nTo see the whole run, open its report in a browser:\n  ${shortPath(file)}`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(error.message);
  }
}

export async function action(scenario: string | undefined, flags: Flags<RunOptions>): Promise<void> {
  const run = await watched((hooks) => simulate(scenario, { ...optionsOf(flags), ...hooks }));
  const isDemo = [scenario, flags.souls, flags.agents].every((given) => given === undefined);
  conclude(run, flags, nextSteps(run, flags.plugin, isDemo));
  if (isDemo && run.status === 'done') await reportDemo(run.dir, flags.json);
}
