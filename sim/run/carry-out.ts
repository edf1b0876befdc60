import type { Held } from './create.js';
import { LiveRun } from './live-run.js';
import type { ProviderOptions } from './options.js';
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
