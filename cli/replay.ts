import { counted } from '../runtime/text.js';
import { type ReplayResult, replay } from '../sim/run/replay.js';
import { counts, RULE_BASED } from './print/summary.js';
import { ProgressLine } from './progress.js';
import { EXIT, report, warn } from './terminal.js';

function text(result: ReplayResult): string {
  const ticks = counted(result.ticks, 'tick');
  if (result.mismatch) return `The replay failed after ${ticks}.`;
  const head = result.reExecuted
    ? `Replayed ${ticks}: every event matches the journal.`
    : `The chain of ${ticks} holds. They were not re-executed.`;
  return [head, counts({ ...result, models: [] }), ...(result.ruleBased ? [RULE_BASED] : [])].join('\n');
}

export async function action(dir: string, flags: { json?: boolean }): Promise<void> {
  const line = new ProgressLine();
  const result = await replay(dir, { onProgress: (progress) => line.update(progress) }).finally(() => line.clear());
  report(result, flags, text);
  for (const note of result.notes) warn(note);
  if (!result.mismatch) return;
  warn(result.mismatch.message);
  process.exitCode = EXIT.checkFailed;
}
