import { dollars } from '../runtime/model/prices.js';
import { counted, grouped } from '../runtime/text.js';
import { type Estimate, estimate, type Range } from '../sim/run/estimate.js';
import type { RunOptions } from '../sim/run/options.js';
import { type Flags, optionsOf } from './flags.js';
import { duration } from './print/duration.js';
import { report, table, warn } from './terminal.js';

function row(label: string, range: Range | null, format: (value: number) => string): string[] {
  return [label, ...(range ? [range.low, range.likely, range.high].map(format) : ['unknown', '', ''])];
}

const roughly = (count: number) => grouped(Number(count.toPrecision(3)));

function remarks({ direct, batch, budgetUsd, unpricedModels, pricesDate, ruleBased }: Estimate): string[] {
  const { costUsd } = direct;
  if (!costUsd) return [`No price is known for ${unpricedModels.join(', ')}. Give one with --prices FILE.`];
  if (costUsd.high === 0 && ruleBased) return ['The offline model is free. Add --model to price another.'];
  const pause = costUsd.likely > budgetUsd ? 'will probably' : costUsd.high > budgetUsd ? 'may' : 'should not';
  return [
    `Under a budget of ${dollars(budgetUsd)}, the run ${pause} pause. Bundled prices are of ${pricesDate}.`,
    ...(batch ? ['Batches follow one another, one for each round of each wave: fewer waves finish sooner.'] : []),
    'Reply lengths and speeds are assumed, not measured on a hosted model. A run of one tick will tell you more.',
  ];
}

function text(result: Estimate): string {
  const { agents, ticks, sessions, direct, batch } = result;
  const rows = [
    ['', 'low', 'likely', 'high'],
    row('Model calls', result.modelCalls, roughly),
    row('Input tokens', result.inputTokens, roughly),
    row('Output tokens', result.outputTokens, roughly),
    row('Cost', direct.costUsd, dollars),
    row('Time', direct.seconds, duration),
    ...(batch
      ? [row('Cost with --batch', batch.costUsd, dollars), row('Time with --batch', batch.seconds, duration)]
      : []),
  ];
  const head = `${counted(agents, 'agent')}, ${counted(ticks, 'tick')}, ${counted(sessions, 'session')}`;
  return [head, table(rows, '  '), remarks(result).join('\n')].join('\n\n');
}

export async function action(scenario: string | undefined, flags: Flags<RunOptions>): Promise<void> {
  report(await estimate(scenario, { ...optionsOf(flags), onNotice: warn }), flags, text);
}
