import { InputError } from '../../runtime/errors.js';
import { clip, didYouMean } from '../../runtime/text.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import { numericProbes } from '../../sim/scenarios/study-fields.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import { History } from './history.js';
import { MEASURES, Subject } from './measures.js';
import { OwnGauge, type OwnMetrics } from './own-metrics.js';
import { mean, standardDeviation, type Value } from './statistics.js';

export type MetricName = keyof typeof MEASURES;

/** The metrics that every run has. Each probe adds `probe.NAME.mean` and `probe.NAME.spread`. */
export const METRIC_NAMES: readonly string[] = Object.keys(MEASURES);

/** By name. A metric is `null` where the run gives it nothing to measure. */
export type Metrics = Record<string, Value>;

export interface TickMetrics {
  /** The values cover the run up to the end of this tick. */
  tick: number;
  values: Metrics;
}

const PROBE_METRIC = /^probe\.(.+)\.(mean|spread)$/s;

function probeMetrics(probeNames: readonly string[]): string[] {
  return probeNames.flatMap((name) => [`probe.${name}.mean`, `probe.${name}.spread`]);
}

/** What is wrong with the name of a metric, if anything is. `ownNames` are those that plugins add. */
export function checkMetric(
  name: string,
  probeNames: readonly string[],
  ownNames: readonly string[] = [],
): string | undefined {
  const known = [...METRIC_NAMES, ...probeMetrics(probeNames), ...ownNames];
  if (known.includes(name)) return undefined;
  const hint = didYouMean(name, known) || ` There are: ${known.join(', ')}.`;
  return `unknown metric "${clip(name, 80)}".${hint}`;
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

  get probeNames(): string[] {
    return [...new Set(revisionsOf(this.history.manifest).flatMap(({ scenario }) => numericProbes(scenario.probes)))];
  }

  get names(): string[] {
    return [...METRIC_NAMES, ...probeMetrics(this.probeNames), ...Object.keys(this.own)];
  }

  /** A probe that this run lacks is `null` and no error, since another arm of its experiment may have it. */
  read(names: readonly string[] = this.names): Metrics {
    const own = new OwnGauge(this.history, this.own);
    return Object.fromEntries(
      names.map((name) => [name, Object.hasOwn(this.own, name) ? own.measure(name) : this.measure(name)]),
    );
  }

  private measure(name: string): Value {
    if (Object.hasOwn(MEASURES, name)) return MEASURES[name as MetricName](this.subject);
    const [, probe, statistic] = PROBE_METRIC.exec(name) ?? [];
    if (probe === undefined)
      throw new InputError(`${this.history.layout.dir}: ${checkMetric(name, this.probeNames, Object.keys(this.own))}`);
    return (statistic === 'mean' ? mean : standardDeviation)(this.subject.probes.latest.get(probe) ?? []);
  }
}

/** A gauge on the whole of a run. */
export function gaugeAtEnd(history: History, own: OwnMetrics = {}): Gauge {
  return new Gauge(history.toEnd(), own);
}

/** The metrics of a saved run: those that are named, or all. `own` are those of plugins. */
export function metricsOf(dir: string, names?: readonly string[], own: OwnMetrics = {}, registry?: Registry): Metrics {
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
