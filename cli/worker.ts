import { loadWorker } from '../study/experiment/queue/load.js';
import type { WorkerOptions } from '../study/experiment/queue/worker.js';
import { type Flags, optionsOf } from './flags.js';
import { onStopSignals } from './signals.js';
import { warn } from './terminal.js';

export async function action(flags: Flags<WorkerOptions>): Promise<void> {
  const { work } = await loadWorker();
  const stop = new AbortController();
  onStopSignals(() => stop.abort());
  await work({ ...optionsOf(flags), signal: stop.signal, onNotice: warn });
  // If the server is gone, BullMQ's own connections go on trying to reach it.
  process.exit(0);
}
