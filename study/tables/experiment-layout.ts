// Where the parts of an experiment lie. A run needs this much of it to find the labels that its experiment was given.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';

export const NAMES = {
  manifest: 'experiment.json',
  inputs: 'inputs',
  runs: 'runs',
  results: 'results.ndjson',
  ledger: 'ledger.ndjson',
  /** The replies of the seeds in progress. */
  pending: 'pending',
} as const;

export function pathIn(dir: string, part: keyof typeof NAMES): string {
  return join(dir, NAMES[part]);
}

export function isExperiment(dir: string): boolean {
  return existsSync(pathIn(dir, 'manifest'));
}

/** The folder of the experiment that a run belongs to, if any. */
export function experimentOf(run: string): string | undefined {
  const real = realpathSync(run);
  const isPlaced = basename(join(real, '../..')) === NAMES.runs && basename(real).startsWith('seed-');
  return isPlaced && isExperiment(join(real, '../../..')) ? join(real, '../../..') : undefined;
}
