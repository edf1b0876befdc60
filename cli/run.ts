import type { RunOptions } from '../sim/run/options.js';
import { simulate } from '../sim/run/simulate.js';
import { type Flags, optionsOf } from './flags.js';
import { conclude, watched } from './watch.js';

export async function action(scenario: string | undefined, flags: Flags<RunOptions>): Promise<void> {
  conclude(await watched((hooks) => simulate(scenario, { ...optionsOf(flags), ...hooks })), flags);
}
