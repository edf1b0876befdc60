import type { ScenarioSource } from '../scenarios/load.js';
import { createRun, type Held } from './create.js';
import { LiveRun } from './live-run.js';
import type { ProviderOptions, RunOptions } from './options.js';
import type { RunSummary } from './summary.js';

/** Runs a held folder to its end or to a pause, and lets it go. */
export async function carryOut(held: Held, options: ProviderOptions): Promise<RunSummary> {
  let run: LiveRun | undefined;
  try {
    run = new LiveRun(held, options);
    return await run.finish();
  } finally {
    run?.close();
    held.unlock();
  }
}

/**
 * Runs a scenario into a new run folder. Bad input throws an `InputError` before any model is called.
 * A budget, an outage or an abort gives a summary with the status `paused`.
 *
 * @example
 * const run = await simulate({ seed: 7, ticks: 6, cohorts: [{ generate: 50 }] }, { out: 'runs/pilot' });
 * console.log(run.digest, run.posts);
 */
export async function simulate(scenario: ScenarioSource = {}, options: RunOptions = {}): Promise<RunSummary> {
  return carryOut(await createRun(scenario, options), options);
}
