import { InputError } from '../../runtime/errors.js';
import { definitionOf, type MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import { featureNames } from '../../sim/scenarios/platform.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import { tablesOf } from '../export/tables.js';
import { labelsOf } from '../labels/labelled.js';
import { sqlMetrics } from '../query/sql.js';
import { checkMetric, measureOf, type Questions, questionMetrics } from './catalogue.js';
import { Focus } from './focus.js';
import { History } from './history.js';
import { MEASURES, Subject } from './measures.js';
import { OwnGauge, type OwnMetrics } from './own-metrics.js';
import type { Value } from './statistics.js';

/** The metrics that every run has. Each probe and label adds some, such as `probe.NAME.mean`, and so does the microblog. */
export const METRIC_NAMES: readonly string[] = Object.keys(MEASURES);

export const OF_MICROBLOG = [
  'followEiIndex',
  'repostGini',
  'cascadeSize',
  'cascadeDepth',
  'cascadeBreadth',
  'structuralVirality',
];

type Wanted = readonly (string | MetricDefinition)[];

/** By name. A metric is `null` where the run gives it nothing to measure. */
export type Metrics = Record<string, Value>;

export interface TickMetrics {
  /** The values cover the run up to the end of this tick. */
  tick: number;
  values: Metrics;
}

/** Measures a history wherever it stands. */
export class Gauge {
  private readonly subject: Subject;

  constructor(
    private readonly history: History,
    private readonly own: OwnMetrics,
  ) {
    this.subject = new Subject(history);
  }

  get questions(): Required<Questions> {
    const probes = revisionsOf(this.history.manifest).flatMap(({ scenario }) => scenario.probes ?? []);
    return { probes, labels: labelsOf(this.history) };
  }

  get names(): string[] {
    const spread = featureNames(this.history.manifest.scenario).includes('microblog') ? OF_MICROBLOG : [];
    return [...METRIC_NAMES, ...spread, ...questionMetrics(this.questions), ...Object.keys(this.own)];
  }

  /** A probe that this run lacks is `null` and no error, since another arm of its experiment may have it. */
  read(wanted: Wanted = this.names): Metrics {
    const own = new OwnGauge(this.history, this.own);
    const definitions = wanted.map(definitionOf);
    const queried = sqlMetrics(definitions, () => tablesOf(this.history));
    const measure = ({ name, metric, ...focus }: MetricDefinition) => {
      if (metric === undefined) return queried.get(name) ?? null;
      // A plugin's metric may have a name that a built-in one got later, and keeps it.
      return Object.hasOwn(this.own, metric) ? own.measure(metric) : this.measure(metric, focus);
    };
    return Object.fromEntries(definitions.map((each) => [each.name, measure(each)]));
  }

  private measure(metric: string, definition: Partial<MetricDefinition>): Value {
    const { layout, world } = this.history;
    const measure = measureOf(metric);
    if (!measure) throw new InputError(`${layout.dir}: ${checkMetric(metric, this.questions, Object.keys(this.own))}`);
    return measure(this.subject, new Focus(world.agents, definition));
  }
}

/** A gauge on the whole of a run. */
export function gaugeAtEnd(history: History, own: OwnMetrics = {}): Gauge {
  return new Gauge(history.toEnd(), own);
}

/** The metrics of a saved run: those that are named, or all. `own` are those of plugins. */
export function metricsOf(dir: string, names?: Wanted, own: OwnMetrics = {}, registry?: Registry): Metrics {
  return gaugeAtEnd(new History(dir, registry), own).read(names);
}

/** The metrics after each tick. A run of more than `mostPoints` ticks gives evenly spaced ones, the last among them. */
export function metricsByTick(
  dir: string,
  names?: Wanted,
  mostPoints = 50,
  own: OwnMetrics = {},
  registry?: Registry,
): TickMetrics[] {
  const history = new History(dir, registry);
  const ticks = history.countTicks();
  const gauge = new Gauge(history, own);
  const count = Math.min(ticks, mostPoints);
  const points: TickMetrics[] = [];
  try {
    for (let point = 1; point <= count; point++) {
      const done = Math.ceil((point * ticks) / count);
      while (history.world.totals.ticks < done && history.advance());
      points.push({ tick: done - 1, values: gauge.read(names) });
    }
  } finally {
    history.close();
  }
  return points;
}
