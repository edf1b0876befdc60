import { InputError } from '../runtime/errors.js';
import { measureExperiment } from '../study/experiment/explore.js';
import { isExperiment, pathIn } from '../study/experiment/folder.js';
import { paragraphs } from '../study/methods/markdown.js';
import type { TickMetrics } from '../study/metrics/metrics.js';
import { type RunMetrics, readMetrics } from '../study/metrics/read-metrics.js';
import { experimentText } from './print/experiment.js';
import { figure } from './print/figure.js';
import { RULE_BASED, report, table } from './terminal.js';

function tickTable(names: string[], points: TickMetrics[]): string {
  const rows = points.map(({ tick, values }) => [String(tick), ...names.map((name) => figure(values[name] ?? null))]);
  return table([['tick', ...names], ...rows]);
}

function text({ metrics, byTick, published, ruleBased }: RunMetrics): string {
  const sources = [...new Set(published.map(({ source, subjects }) => `${source} (${subjects})`))];
  const rows = Object.entries(metrics).map(([name, value]) => [
    name,
    figure(value),
    published
      .filter(({ metric }) => metric === name)
      .map(({ finding, source }) => `${finding} [${sources.findIndex((each) => each.startsWith(source)) + 1}]`)
      .join('; '),
  ]);
  return paragraphs(
    table([['', 'This run', sources.length > 0 ? 'Published, as context' : ''], ...rows]),
    sources.map((source, index) => `[${index + 1}] ${source}`).join('\n'),
    byTick && tickTable(Object.keys(metrics), byTick),
    ruleBased && `${RULE_BASED}${sources.length > 0 ? '\nA match with a published figure is no replication.' : ''}`,
  );
}

export async function action(
  dir: string,
  flags: { json?: boolean; metric?: string[]; metrics?: string; byTick?: boolean; plugin?: string[] },
): Promise<void> {
  const options = { names: flags.metric, file: flags.metrics, plugins: flags.plugin };
  if (!isExperiment(dir)) return report(await readMetrics(dir, { ...options, byTick: flags.byTick }), flags, text);
  if (flags.byTick)
    throw new InputError(`${dir}: --by-tick takes one run. Give a folder under ${pathIn(dir, 'runs')}.`);
  report(await measureExperiment(dir, options), flags, experimentText);
}
