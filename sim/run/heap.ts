import { existsSync } from 'node:fs';
import { fileSize } from '../../runtime/files.js';
import { loadScenario, type Overrides } from '../scenarios/load.js';
import { countGenerated } from '../scenarios/scenario.js';
import { layoutOf } from '../store/layout.js';
import { lastScenario, readManifest } from '../store/manifest.js';

/** Both are rounded up from the largest case of `npm run bench`. */
const BYTES_PER_AGENT = 3 * 1024;
const BYTES_PER_JOURNAL_BYTE = 2;

/** Roughly the bytes of heap that a scenario or a run folder takes. Of a scenario, only generated agents count. */
export function heapNeeded(source: string | undefined, overrides: Overrides): number {
  const run = source === undefined ? undefined : layoutOf(source);
  const isRun = run !== undefined && existsSync(run.journal);
  const scenario = isRun ? lastScenario(readManifest(run)) : loadScenario(source ?? {}, overrides).scenario;
  return Math.max(
    countGenerated(scenario) * BYTES_PER_AGENT,
    isRun ? fileSize(run.journal) * BYTES_PER_JOURNAL_BYTE : 0,
  );
}
