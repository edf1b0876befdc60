import { existsSync, statSync } from 'node:fs';
import { loadScenario, type Overrides } from '../scenarios/load.js';
import { layoutOf } from '../store/layout.js';
import { lastScenario, readManifest } from '../store/manifest.js';

/** Both are rounded up from the largest case of `npm run bench`. */
const BYTES_PER_AGENT = 3 * 1024;
const BYTES_PER_JOURNAL_BYTE = 2;

/** Roughly the bytes of heap that a scenario or a run folder takes. Of a scenario, only generated agents count. */
export function heapNeeded(source: string | undefined, overrides: Overrides): number {
  const run = source === undefined ? undefined : layoutOf(source);
  const isRun = run !== undefined && existsSync(run.journal);
  const { cohorts } = isRun ? lastScenario(readManifest(run)) : loadScenario(source ?? {}, overrides);
  const agents = cohorts.reduce((sum, { generate = 0 }) => sum + generate, 0);
  return Math.max(agents * BYTES_PER_AGENT, isRun ? statSync(run.journal).size * BYTES_PER_JOURNAL_BYTE : 0);
}
