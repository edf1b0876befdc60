import { InputError } from '../runtime/errors.js';
import { carryOut } from '../sim/run/carry-out.js';
import { createRun, type Held } from '../sim/run/create.js';
import { createFork, type ForkOptions, forkFields } from '../sim/run/fork.js';
import { checkOptions, type ProviderOptions, type RunOptions } from '../sim/run/options.js';
import { loadExtensions } from '../sim/run/plugins.js';
import { type ReplayResult, replayRun } from '../sim/run/replay.js';
import { openSaved } from '../sim/run/saved.js';
import type { RunSummary } from '../sim/run/summary.js';
import { placeOf, type ScenarioSource } from '../sim/scenarios/load.js';
import { definitionOf } from '../sim/scenarios/outcome-fields.js';
import { lastScenario } from '../sim/store/manifest.js';
import { experimentOf } from './experiment/folder.js';
import { checkAddedLabels } from './labels/check.js';
import { checkBeforeRunning } from './metrics/outcomes.js';
import { readMetrics } from './metrics/read-metrics.js';

/** Runs a held folder to its end, where it measures the metrics that its scenario lists, or to a pause. */
export async function finish(held: Held, options: ProviderOptions): Promise<RunSummary> {
  const run = await carryOut(held, options);
  const { metrics: names } = lastScenario(held.manifest);
  if (!names || run.status !== 'done') return run;
  try {
    return { ...run, metrics: (await readMetrics(run.dir, { names, plugins: options.plugins })).metrics };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`The run is done, in ${run.dir}, but not measured. ${error.message}`)
      : error;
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
export async function simulate(source: ScenarioSource = {}, options: RunOptions = {}): Promise<RunSummary> {
  const held = await createRun(source, options, {
    check(planned, extensions) {
      const { metrics } = planned.scenario;
      const checking = {
        place: placeOf(source),
        hasTranscripts: options.transcripts ?? true,
        notice: options.onNotice,
      };
      if (metrics) checkBeforeRunning(metrics.map(definitionOf), [planned], extensions, checking);
    },
  });
  return finish(held, options);
}

/**
 * Shares a run's past up to a tick, and runs on with changes. The past costs nothing, and neither does
 * any later request that is unchanged. The fork stands alone, and its parent is never written to.
 *
 * @example
 * const hidden = await fork('runs/pilot', { at: 12, with: { hideScores: true }, out: 'runs/hidden' });
 */
export async function fork(dir: string, options: ForkOptions): Promise<RunSummary> {
  checkOptions(forkFields, options);
  if (options.at === undefined) throw new InputError('options: "at" is missing. Give the first tick that may differ.');
  return finish(await createFork(openSaved(dir, options.at), options), options);
}

/**
 * Re-executes a saved run from its inputs and its tape, and compares each event with its journal.
 * It then checks every other file in the folder. The run is proven if there is no `mismatch` and nothing is `unchecked`.
 * It needs no key or network, and writes nothing. Of plugins it needs those with the run's features, kinds, feeds and gates.
 *
 * @example
 * const { mismatch, unchecked } = await replay('runs/pilot');
 */
export async function replay(
  dir: string,
  options: Pick<ProviderOptions, 'onProgress' | 'plugins'> = {},
): Promise<ReplayResult> {
  const result = await replayRun(dir, options);
  if (result.mismatch) return result;
  try {
    // A run's metrics also read the labels that were added to its experiment.
    const { registry } = await loadExtensions({ plugins: options.plugins });
    const notes = await checkAddedLabels([dir, experimentOf(dir) ?? []].flat(), registry);
    if (notes.length === 0) return result;
    return { ...result, unchecked: [...result.unchecked, 'labels'], notes: [...result.notes, ...notes] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...result, mismatch: { line: 0, message: error.message } };
  }
}
