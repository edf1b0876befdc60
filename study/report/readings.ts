import { InputError } from '../../runtime/errors.js';
import { fileSize } from '../../runtime/files.js';
import { definitionOf, type MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import { featureNames } from '../../sim/scenarios/platform.js';
import { lastScenario } from '../../sim/store/manifest.js';
import type { History } from '../analysis/history.js';
import { Gauge, OF_MICROBLOG, type TickMetrics } from '../analysis/metrics.js';
import type { OwnMetrics } from '../analysis/own-metrics.js';
import { QueryExhausted } from '../query/sql.js';
import type { RunData } from './data.js';
import { withoutPath } from './source.js';

const INEQUALITY = ['activityGini', 'scoreGini', 'karmaGini', 'followerGini'];
/** Each point goes over every agent and all that was written, and that of an outcome may read whole tables. */
const POINTS = { inequality: 50, outcomes: 20, ifLarge: 10 };
const LARGE_JOURNAL = 256 * 1024 * 1024;

export const isMicroblog = ({ manifest }: History) => featureNames(manifest.scenario).includes('microblog');

/** Takes the metrics that the page charts, while a history is read. */
export class Readings {
  readonly inequality: TickMetrics[] = [];
  readonly outcomes: RunData['outcomes'];
  private readonly gauge: Gauge;
  private readonly definitions: MetricDefinition[];
  private readonly isLarge: boolean;

  /**
   * The history is to be read for `ticks` ticks. Without `own`, it takes no outcomes.
   * `exhausted` holds the fault of each query that used up its time, here or in another reading. None is tried again.
   */
  constructor(
    private readonly history: History,
    private readonly ticks: number,
    own?: OwnMetrics,
    private readonly exhausted = new Map<string, string>(),
    ofExperiment: MetricDefinition[] = [],
  ) {
    this.gauge = new Gauge(history, own ?? {});
    const spread = isMicroblog(history);
    const wanted = own ? [...ofExperiment, ...(lastScenario(history.manifest).metrics ?? []), ...Object.keys(own)] : [];
    const all = [...wanted, ...(own && spread ? OF_MICROBLOG : [])].map(definitionOf);
    this.definitions = all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
    this.outcomes = this.definitions.map(({ name }) => ({ name, points: [] }));
    this.isLarge = fileSize(history.layout.journal) > LARGE_JOURNAL;
  }

  readonly take = (tick: number): void => {
    if (this.isDue(tick, POINTS.inequality)) this.inequality.push({ tick, values: this.gauge.read(INEQUALITY) });
    if (!this.isDue(tick, POINTS.outcomes)) return;
    for (const [index, outcome] of this.outcomes.entries()) {
      const { sql = '' } = this.definitions[index] ?? {};
      outcome.fault = this.exhausted.get(sql);
      if (outcome.fault) continue;
      try {
        const values = this.gauge.read(this.definitions.slice(index, index + 1));
        outcome.points.push([tick, values[outcome.name] ?? null]);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        outcome.fault = withoutPath(error.message, this.history.layout.dir);
        if (error instanceof QueryExhausted) this.exhausted.set(sql, outcome.fault);
      }
    }
  };

  /** At most so many ticks, evenly spaced and with the last among them. */
  private isDue(tick: number, most: number): boolean {
    const points = (done: number) => Math.floor((done * (this.isLarge ? POINTS.ifLarge : most)) / this.ticks);
    return points(tick + 1) > points(tick);
  }
}
