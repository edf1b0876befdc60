import { existsSync } from 'node:fs';
import { fileSize } from '../../runtime/files.js';
import { type Overrides, readSource } from '../scenarios/load.js';
import { countGenerated, withDefaults } from '../scenarios/scenario.js';
import { storedScenario } from '../scenarios/schema.js';
import { layoutOf } from '../store/layout.js';
import { lastScenario, readManifest } from '../store/manifest.js';

/** All are rounded up from the largest case of `npm run bench`. */
const BYTES_PER_AGENT = 3 * 1024;
/** A change to a saved run is found by comparing its people before and after, so both are held beside the world. */
const BYTES_PER_SAVED_AGENT = 5 * 1024;
const BYTES_PER_JOURNAL_BYTE = 2;

/** Roughly the bytes of heap that a scenario or a run folder takes. Of a scenario, only generated agents count. */
export function heapNeeded(source: string | undefined, overrides: Overrides): number {
  const run = source === undefined ? undefined : layoutOf(source);
  const isRun = run !== undefined && existsSync(run.journal);
  // No plugin is loaded for this, so any name passes.
  const scenario = isRun
    ? lastScenario(readManifest(run))
    : withDefaults(readSource(source ?? {}, storedScenario).given, '');
  const agents = overrides.souls ? 0 : (overrides.agents ?? countGenerated(scenario));
  return isRun
    ? Math.max(agents * BYTES_PER_SAVED_AGENT, fileSize(run.journal) * BYTES_PER_JOURNAL_BYTE)
    : agents * BYTES_PER_AGENT;
}
