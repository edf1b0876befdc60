import { clip, didYouMean } from '../../runtime/text.js';
import { definitionOf, type MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import type { Scenario } from '../../sim/scenarios/scenario.js';
import { codedTexts, countUncoded } from '../labels/labelled.js';
import { FOCUS_KEYS, type FocusKey } from './focus.js';
import { MEASURES, type Measure, type Subject } from './measures.js';
import { SPREAD } from './spread.js';
import { mean, standardDeviation, type Value } from './statistics.js';
import type { Answer as ProbeAnswer } from './unchained.js';

const BUILT_IN: Record<string, Measure> = { ...MEASURES, ...SPREAD };

export type MetricName = keyof typeof MEASURES | keyof typeof SPREAD;

/** The keys of a definition that each metric heeds. All those of probes and labels heed `where`. */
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

const OF_QUESTION = /^(probe|label)\.([^.]+)\.(mean|spread|change|unanswered|share)(?:\.(.+))?$/s;

export type Answer = Pick<ProbeAnswer, 'agent' | 'tick' | 'answer' | 'value'>;

/** The questions of a run, each of which adds metrics. */
export type Questions = Pick<Scenario, 'probes' | 'labels'>;

const valuesIn = (answers: Answer[]) => answers.flatMap(({ value }) => value ?? []);

type Statistic = (latest: Answer[], first: Answer[], choice?: string) => Value;

export const STATISTICS: Record<string, Statistic> = {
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

export function questionMetrics({ probes = [], labels = [] }: Questions): string[] {
  const names = Object.entries({ probe: probes, label: labels }).flatMap(([sort, questions]) =>
    questions.flatMap(({ name, scale, choices = [] }) =>
      [
        ...(scale || choices.length > 0 ? ['mean', 'spread', ...(sort === 'probe' ? ['change'] : [])] : []),
        ...choices.map((choice) => `share.${choice}`),
        'unanswered',
      ].map((statistic) => `${sort}.${name}.${statistic}`),
    ),
  );
  return [...new Set(names)];
}

/** Of what agents wrote in the run: a seeded post is the researcher's own. None, until all is coded. */
export function codedIn({ history }: Pick<Subject, 'history'>, label: string): Answer[] {
  if (countUncoded(history, label) > 0) return [];
  const written = new Set(history.written.map(({ id }) => id));
  const seeded = new Set(history.postIds.values());
  return [...codedTexts(history, label)]
    .filter(({ item }) => !history.forum.items.has(item) || (written.has(item) && !seeded.has(item)))
    .map(({ author: agent, ...row }) => ({ agent, ...row }));
}

export function measureOf(metric: string): Measure | undefined {
  if (Object.hasOwn(BUILT_IN, metric)) return BUILT_IN[metric];
  const [, sort, name = '', statistic = '', choice] = OF_QUESTION.exec(metric) ?? [];
  const compute = STATISTICS[statistic];
  return (
    compute &&
    ((subject, { includes }) => {
      const { first, latest } = subject.probes;
      const answers: Answer[] = sort === 'label' ? codedIn(subject, name) : (latest.get(name) ?? []);
      return compute(
        answers.filter(({ agent }) => includes(agent)),
        first.get(name) ?? [],
        choice,
      );
    })
  );
}

/** What is wrong with a metric, apart from its formulas and its SQL. `ownNames` are those that plugins add. */
export function checkMetric(
  given: string | MetricDefinition,
  questions: Questions = {},
  ownNames: readonly string[] = [],
): string | undefined {
  const definition = definitionOf(given);
  const { name, metric = 'sql', sql } = definition;
  const known = [...Object.keys(BUILT_IN), ...questionMetrics(questions), ...ownNames];
  if (!sql && !known.includes(metric))
    return `unknown metric "${clip(metric, 80)}".${didYouMean(metric, known) || ` There are: ${known.join(', ')}.`}`;
  if (name !== metric && known.includes(name)) return `"${name}" is the name of another metric. Choose one of its own.`;
  const builtIn = OF_QUESTION.test(metric) ? ['where'] : HEEDS[metric as MetricName];
  const heeded = (!ownNames.includes(metric) && builtIn) || [];
  const idle = FOCUS_KEYS.find((key) => definition[key] !== undefined && !heeded.includes(key));
  if (idle) return `metric "${name}": ${metric} takes no "${idle}". Remove it.`;
  if (heeded.includes('of') && !definition.of)
    return `${metric} needs "of". Under "metrics", write it as {name: NAME, metric: ${metric}, of: FORMULA}.`;
}
