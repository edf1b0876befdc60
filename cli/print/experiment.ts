import { dollars } from '../../runtime/model/prices.js';
import { counted, grouped } from '../../runtime/text.js';
import type { Contrast, ExperimentResult } from '../../study/experiment/results.js';
import { table } from '../terminal.js';
import { figure } from './figure.js';
import { RULE_BASED, shortPath } from './summary.js';

function contrastCells({ difference, low, high, p, note = '' }: Omit<Contrast, 'arm'>): string[] {
  return [
    `${(difference ?? 0) > 0 ? '+' : ''}${figure(difference)}`,
    low === null ? '-' : `${figure(low)} to ${figure(high)}`,
    p === null ? '-' : p < 0.001 ? '<0.001' : p.toFixed(3),
    note,
  ];
}

function results({ design, arms, contrasts }: ExperimentResult): string {
  const rows = design.metrics.flatMap((metric) =>
    arms.map(({ arm, means }, index) => {
      const contrast = contrasts.find((each) => each.arm === arm && each.metric === metric);
      return [
        index === 0 ? metric : '',
        arm,
        figure(means[metric] ?? null),
        ...(contrast ? contrastCells(contrast) : []),
      ];
    }),
  );
  if (contrasts.length === 0) return table([['Metric', 'Arm', 'Mean'], ...rows], '  ');
  const tested = contrasts.filter(({ p }) => p !== null).length;
  const correction = tested > 0 ? ` p is Holm-corrected over ${counted(tested, 'contrast')}.` : '';
  const method = `Each difference is from "${arms[0]?.arm}", paired by seed.${correction}`;
  return `${table([['Metric', 'Arm', 'Mean', 'Difference', '95% interval', 'p', ''], ...rows], '  ')}\n${method}`;
}

function factorEffects({ design, effects }: ExperimentResult): string {
  const rows = effects.map((effect, index) => [
    effect.metric === effects[index - 1]?.metric ? '' : effect.metric,
    effect.term,
    ...contrastCells(effect),
  ]);
  const references = design.factors?.map(({ name, levels }) => `${name} "${levels[0]}"`).join(', ');
  return [
    table([['Metric', 'Term', 'Effect', '95% interval', 'p', ''], ...rows], '  '),
    `A main effect is from the first level (${references}), averaged over any other factors.`,
    `A:B is how far B changes the effect of A. p is Holm-corrected over ${counted(effects.filter(({ p }) => p !== null).length, 'effect')}.`,
  ].join('\n');
}

function health({ arms }: ExperimentResult): string {
  const rows = arms.map(({ arm, sessions, failedSessions, modelCalls, refusals, cutOff }) => [
    arm,
    ...[sessions, failedSessions, modelCalls, refusals, cutOff].map(figure),
  ]);
  return table([['Arm', 'Sessions', 'Failed', 'Replies', 'Refused', 'Cut off'], ...rows], '  ');
}

function context({ published }: ExperimentResult): string {
  const rows = published.map(({ metric, finding, source, subjects }) => [
    metric,
    `${finding} (${source}; ${subjects})`,
  ]);
  return `Published figures, as context. Their settings and definitions differ from these:\n${table(rows, '  ')}`;
}

function cost({ costUsd, unconfirmedUsd }: ExperimentResult): string {
  const more = unconfirmedUsd > 0 ? `, and up to ${dollars(unconfirmedUsd)} for requests not yet accounted for` : '';
  return `Cost: ${dollars(costUsd)}${more}.`;
}

export function experimentText(result: ExperimentResult): string {
  const { status, design, wholeSeeds, dir, models } = result;
  const [arms, seeds] = [counted(design.arms.length, 'arm'), counted(design.seeds.length, 'seed')];
  const head = status === 'done' ? `Done: ${arms}, ${seeds}` : `Paused: ${arms}, ${grouped(wholeSeeds)} of ${seeds}`;
  return [
    `${head}, in ${shortPath(dir)}\nDesign ${design.hash.slice(0, 16)}, on ${models.join(', ')}`,
    wholeSeeds > 0 && results(result),
    wholeSeeds > 0 && result.effects.length > 0 && factorEffects(result),
    wholeSeeds > 0 && health(result),
    wholeSeeds > 0 && result.published.length > 0 && context(result),
    models.some((model) => model !== 'offline') && cost(result),
    result.ruleBased && RULE_BASED,
  ]
    .filter(Boolean)
    .join('\n\n');
}
