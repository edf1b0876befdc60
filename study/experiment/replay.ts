import { resolve } from 'node:path';
import { readRecords } from '../../runtime/chain.js';
import { InputError } from '../../runtime/errors.js';
import { sortedKeys } from '../../runtime/hash.js';
import type { ProviderOptions } from '../../sim/run/options.js';
import { type Extensions, loadExtensions } from '../../sim/run/plugins.js';
import type { MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import { modelsIn, type Scenario, withPaths } from '../../sim/scenarios/scenario.js';
import { layoutOf } from '../../sim/store/layout.js';
import { checkIdle } from '../../sim/store/lock.js';
import { readManifest } from '../../sim/store/manifest.js';
import { checkMetric } from '../analysis/catalogue.js';
import { checkAddedLabels } from '../labels/code.js';
import { hasDatabase } from '../query/sql.js';
import { replay } from '../runs.js';
import {
  isExperiment,
  outcomesOf,
  pathIn,
  readExperimentManifest,
  readSeeds,
  runFolder,
  type SeedRecord,
  type StoredDesign,
} from './folder.js';
import { checkDesign } from './integrity.js';
import { measure } from './measure.js';
import { type ExperimentResult, readExperiment } from './results.js';

export interface ExperimentReplay {
  dir: string;
  /** Those that passed every check. */
  runs: number;
  /** False if some run is from a release that behaves differently, so that it could not be re-executed. */
  reExecuted: boolean;
  /** Metrics that could not be computed again, for want of their plugin or of DuckDB. */
  unchecked: string[];
  ruleBased: boolean;
  /** Once every check has passed. */
  results?: ExperimentResult;
  mismatch?: { message: string };
}

/** All of a scenario but what a run fills in for itself. */
function essenceOf({ communities: _, ...scenario }: Scenario): string {
  const plain = withPaths(scenario, () => '');
  return JSON.stringify({ ...plain, seed: String(plain.seed) }, sortedKeys);
}

function checkRecord(
  dir: string,
  arm: StoredDesign['arms'][number],
  { seed, runs }: SeedRecord,
  metrics: MetricDefinition[],
  own: Extensions,
): void {
  const run = runFolder(dir, arm.name, seed);
  const { scenario, laterStages } = readManifest(layoutOf(run));
  if (laterStages.length > 0 || essenceOf(scenario) !== essenceOf({ ...arm.scenario, seed }))
    throw new InputError(`${run}: this is not the run of the arm "${arm.name}" on seed ${seed}.`);
  const flat = (record?: SeedRecord['runs'][number]) => Object({ ...record, metrics: undefined, ...record?.metrics });
  const [stored, found] = [runs.find((each) => each.arm === arm.name), measure(arm.name, run, metrics, own)].map(flat);
  const wrong = Object.keys(found).find((key) => found[key] !== stored[key]);
  if (wrong)
    throw new InputError(
      `${pathIn(dir, 'results')}: for the arm "${arm.name}" on seed ${seed} it gives ${wrong} as ${stored[wrong]}, and the run gives ${found[wrong]}.`,
    );
}

/**
 * Replays each run of an experiment's whole seeds, and computes every stored result again from those runs.
 * It needs no key, and plugins only for their features, kinds, feeds, gates and metrics.
 *
 * @example
 * const { mismatch } = await replayExperiment('runs/herding');
 */
export async function replayExperiment(
  dir: string,
  options: Pick<ProviderOptions, 'plugins' | 'onProgress'> = {},
): Promise<ExperimentReplay> {
  // A folder with no experiment is bad input, and so must throw here and not count as a mismatch.
  if (!isExperiment(dir)) readExperimentManifest(dir);
  checkIdle(dir);
  const own = await loadExtensions(options);
  const result: ExperimentReplay = { dir: resolve(dir), runs: 0, reExecuted: true, unchecked: [], ruleBased: false };
  try {
    const manifest = readExperimentManifest(dir);
    const { design } = manifest;
    checkDesign(dir, design);
    // Reading the ledger to its end checks its chain.
    for (const _ of readRecords(pathIn(dir, 'ledger'), manifest.heads?.ledger));
    const metrics = outcomesOf(design).filter((each) =>
      each.sql ? hasDatabase() : !checkMetric(each, design.arms[0]?.scenario, Object.keys(own.metrics)),
    );
    result.unchecked = design.metrics.filter((name) => !metrics.some((each) => each.name === name));
    result.ruleBased = modelsIn(design.arms).includes('offline');
    const seeds = readSeeds(dir, manifest);
    for (const record of seeds) {
      for (const arm of design.arms) {
        const { mismatch, reExecuted } = await replay(runFolder(dir, arm.name, record.seed), {
          plugins: options.plugins,
        });
        if (mismatch) return { ...result, mismatch: { message: mismatch.message } };
        checkRecord(dir, arm, record, metrics, own);
        result.reExecuted &&= reExecuted;
        result.runs++;
        options.onProgress?.({ done: result.runs, ticks: seeds.length * design.arms.length, costUsd: 0 });
      }
    }
    await checkAddedLabels(dir);
    return { ...result, results: readExperiment(dir) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...result, mismatch: { message: error.message } };
  }
}
