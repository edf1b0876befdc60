import type { TickMetrics } from '../study/analysis/metrics.js';
import { type RunMetrics, readMetrics } from '../study/analysis/read-metrics.js';
import { figure } from './print/figure.js';
import { RULE_BASED } from './print/summary.js';
import { report, table } from './terminal.js';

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
  return [
    table([['', 'This run', sources.length > 0 ? 'Published, as context' : ''], ...rows]),
    sources.map((source, index) => `[${index + 1}] ${source}`).join('\n'),
    byTick && tickTable(Object.keys(metrics), byTick),
    ruleBased && `${RULE_BASED}${sources.length > 0 ? '\nA match with a published figure is no replication.' : ''}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function action(
  dir: string,
  flags: { json?: boolean; metric?: string[]; byTick?: boolean; plugin?: string[] },
): Promise<void> {
  report(await readMetrics(dir, { names: flags.metric, byTick: flags.byTick, plugins: flags.plugin }), flags, text);
}
