import { counted } from '../runtime/text.js';
import type { ReplayResult } from '../sim/run/replay.js';
import { isExperiment } from '../study/experiment/folder.js';
import type { ExperimentReplay } from '../study/experiment/replay.js';
import { replay } from '../study/runs.js';
import { experimentText } from './print/experiment.js';
import { counts } from './print/summary.js';
import { ProgressLine } from './progress.js';
import { EXIT, RULE_BASED, report, warn } from './terminal.js';

function text(result: ReplayResult): string {
  const ticks = counted(result.ticks, 'tick');
  if (result.mismatch) return `The replay failed after ${ticks}.`;
  const head = result.reExecuted
    ? `Replayed ${ticks}: every event matches the journal, and every file follows from it.`
    : `The chain of ${ticks} holds. They were not re-executed.`;
  return [head, counts({ ...result, models: [] }), ...(result.ruleBased ? [RULE_BASED] : [])].join('\n');
}

function replayedText({ runs, reExecuted, unchecked, results }: ExperimentReplay): string {
  if (!results) return `The replay failed after ${counted(runs, 'run')}.`;
  return [
    `${reExecuted ? 'Replayed' : 'Checked the chains of'} ${counted(runs, 'run')}, and these results follow from them.`,
    ...(unchecked.length > 0
      ? [`Not checked: ${unchecked.join(', ')}. Give --plugin for those, or for SQL install @duckdb/node-api.`]
      : []),
    `\n${experimentText(results)}`,
  ].join('\n');
}

export async function action(dir: string, flags: { json?: boolean; plugin?: string[] }): Promise<void> {
  const line = new ProgressLine();
  const work = isExperiment(dir)
    ? (await import('../study/experiment/replay.js')).replayExperiment(dir, {
        plugins: flags.plugin,
        onProgress: (progress) => line.update(progress, 'run'),
      })
    : replay(dir, { plugins: flags.plugin, onProgress: (progress) => line.update(progress) });
  const result = await work.finally(() => line.clear());
  report(result, flags, (each) => ('runs' in each ? replayedText(each) : text(each)));
  for (const note of 'notes' in result ? result.notes : []) warn(note);
  if (!result.mismatch) return;
  warn(result.mismatch.message);
  process.exitCode = EXIT.checkFailed;
}
