import { clip, didYouMean } from '../../runtime/text.js';
import type { Probe } from '../../sim/scenarios/study-fields.js';
import { FOCUS_KEYS, type FocusKey, type MetricDefinition } from './focus.js';
import { MEASURES, type Measure } from './measures.js';
import { SPREAD } from './spread.js';
import { mean, standardDeviation, type Value } from './statistics.js';
import type { Answer } from './unchained.js';

const BUILT_IN: Record<string, Measure> = { ...MEASURES, ...SPREAD };

export type MetricName = keyof typeof MEASURES | keyof typeof SPREAD;

/** The keys of a definition that each metric heeds. All those of probes heed `where`. */
const HEEDS: Partial<Record<MetricName, FocusKey[]>> = {
  ...Object.fromEntries(
    ['activityGini', 'authorGini', 'scoreGini', 'karmaGini', 'followerGini', 'repostGini'].map((name) => [
      name,
      ['where'],
    ]),
  ),
  followEiIndex: ['where', 'by'],
  followerCorrelation: ['where', 'of'],
  repostCorrelation: ['where', 'of'],
  reach: ['where', 'post'],
  cascadeSize: ['post'],
  cascadeDepth: ['post'],
  cascadeBreadth: ['post'],
  structuralVirality: ['post'],
};

const PROBE_METRIC = /^probe\.([^.]+)\.(mean|spread|change|unanswered|share)(?:\.(.+))?$/s;

const valuesIn = (answers: Answer[]) => answers.flatMap(({ value }) => value ?? []);

const OF_PROBE: Record<string, (latest: Answer[], first: Answer[], choice?: string) => Value> = {
  mean: (latest) => mean(valuesIn(latest)),
  spread: (latest) => standardDeviation(valuesIn(latest)),
  change(latest, first) {
    const before = new Map(first.map(({ agent, value }) => [agent, value]));
    if (latest[0]?.tick === first[0]?.tick) return null;
    return mean(
      latest.flatMap(({ agent, value }) => {
        const old = before.get(agent) ?? null;
        return value === null || old === null ? [] : value - old;
      }),
    );
  },
  unanswered: (latest) => mean(latest.map(({ answer }) => Number(answer === null))),
  share: (latest, _, choice) =>
    mean(latest.flatMap(({ answer }) => (answer === null ? [] : Number(answer === choice)))),
};

export function probeMetrics(probes: readonly Probe[]): string[] {
  const names = probes.flatMap(({ name, scale, choices = [] }) =>
    [
      ...(scale || choices.length > 0 ? ['mean', 'spread', 'change'] : []),
      ...choices.map((choice) => `share.${choice}`),
      'unanswered',
    ].map((statistic) => `probe.${name}.${statistic}`),
  );
  return [...new Set(names)];
}

export function measureOf(metric: string): Measure | undefined {
  if (Object.hasOwn(BUILT_IN, metric)) return BUILT_IN[metric];
  const [, probe = '', statistic = '', choice] = PROBE_METRIC.exec(metric) ?? [];
  const compute = OF_PROBE[statistic];
  return (
    compute &&
    (({ probes: { first, latest } }, { includes }) =>
      compute(
        (latest.get(probe) ?? []).filter(({ agent }) => includes(agent)),
        first.get(probe) ?? [],
        choice,
      ))
  );
}

export const definitionOf = (metric: string | MetricDefinition): MetricDefinition =>
  typeof metric === 'string' ? { name: metric, metric } : metric;

/** What is wrong with a metric, apart from its formulas. `ownNames` are those that plugins add. */
export function checkMetric(
  given: string | MetricDefinition,
  probes: readonly Probe[] = [],
  ownNames: readonly string[] = [],
): string | undefined {
  const definition = definitionOf(given);
  const { name, metric } = definition;
  const known = [...Object.keys(BUILT_IN), ...probeMetrics(probes), ...ownNames];
  if (!known.includes(metric))
    return `unknown metric "${clip(metric, 80)}".${didYouMean(metric, known) || ` There are: ${known.join(', ')}.`}`;
  if (name !== metric && known.includes(name)) return `"${name}" is the name of another metric. Choose one of its own.`;
  const builtIn = PROBE_METRIC.test(metric) ? ['where'] : HEEDS[metric as MetricName];
  const heeded = (!ownNames.includes(metric) && builtIn) || [];
  const idle = FOCUS_KEYS.find((key) => definition[key] !== undefined && !heeded.includes(key));
  if (idle) return `metric "${name}": ${metric} takes no "${idle}". Remove it.`;
  if (heeded.includes('of') && !definition.of)
    return `${metric} needs "of". In an experiment, write it as {name: NAME, metric: ${metric}, of: FORMULA}.`;
}
