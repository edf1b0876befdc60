import { InputError } from '../../runtime/errors.js';
import { featureNames } from '../../sim/scenarios/platform.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import type { Probe } from '../../sim/scenarios/study-fields.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import { checkMetric, definitionOf, measureOf, probeMetrics } from './catalogue.js';
import { Focus, type MetricDefinition } from './focus.js';
import { History } from './history.js';
import { MEASURES, Subject } from './measures.js';
import { OwnGauge, type OwnMetrics } from './own-metrics.js';
import type { Value } from './statistics.js';

/** The metrics that every run has. Each probe adds some, such as `probe.NAME.mean`, and so does the microblog. */
export const METRIC_NAMES: readonly string[] = Object.keys(MEASURES);

const OF_MICROBLOG = [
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

  get probes(): Probe[] {
    return revisionsOf(this.history.manifest).flatMap(({ scenario }) => scenario.probes ?? []);
  }

  get names(): string[] {
    const spread = featureNames(this.history.manifest.scenario).includes('microblog') ? OF_MICROBLOG : [];
    return [...METRIC_NAMES, ...spread, ...probeMetrics(this.probes), ...Object.keys(this.own)];
  }

  /** A probe that this run lacks is `null` and no error, since another arm of its experiment may have it. */
  read(wanted: Wanted = this.names): Metrics {
    const own = new OwnGauge(this.history, this.own);
    // A plugin's metric may have a name that a built-in one got later, and keeps it.
    const measure = (each: MetricDefinition) =>
      Object.hasOwn(this.own, each.metric) ? own.measure(each.metric) : this.measure(each);
    return Object.fromEntries(wanted.map(definitionOf).map((each) => [each.name, measure(each)]));
  }

  private measure(definition: MetricDefinition): Value {
    const { layout, world } = this.history;
    const measure = measureOf(definition.metric);
    if (!measure) throw new InputError(`${layout.dir}: ${checkMetric(definition, this.probes, Object.keys(this.own))}`);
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
  names?: readonly string[],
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
      while (history.world.totals.ticks < done && history.next());
      points.push({ tick: done - 1, values: gauge.read(names) });
    }
  } finally {
    history.close();
  }
  return points;
}
