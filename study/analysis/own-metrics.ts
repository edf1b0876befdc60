import { InputError, messageOf } from '../../runtime/errors.js';
import type { Plugin as AnyPlugin, Extensions } from '../../sim/run/plugins.js';
import { namesUnder } from '../../sim/scenarios/registry.js';
import { TABLE_NAMES, type Tables } from '../export/columns.js';
import { featureTables } from '../export/feature-tables.js';
import { ROWS } from '../export/rows.js';
import type { History } from './history.js';
import { MEASURES } from './measures.js';
import type { Value } from './statistics.js';

/**
 * A metric of your own, over the tables of `stoa export`. `null` or `NaN` says that there is nothing to measure.
 * @example const questions: OwnMetric = ({ posts }) => posts.filter(({ title }) => title.endsWith('?')).length;
 */
export type OwnMetric = (tables: Tables & Record<string, Record<string, unknown>[]>) => number | null;
/** The default export of a `--plugin` file. */
export type Plugin = AnyPlugin<Parameters<OwnMetric>[0]>;
export type OwnMetrics = Record<string, OwnMetric>;

/** The metrics of plugins, and any others of the user's. Throws if one would hide a built-in one. */
export function ownMetrics({ metrics }: Pick<Extensions, 'metrics'>, others: OwnMetrics = {}): OwnMetrics {
  const all = { ...(metrics as OwnMetrics), ...others };
  const taken = Object.keys(all).find((name) => Object.hasOwn(MEASURES, name));
  if (taken) throw new InputError(`"${taken}" is the name of a built-in metric. Choose another.`);
  return all;
}

/** Runs a user's metrics on a history as it stands. A table is read when a metric first asks for it. */
export class OwnGauge {
  private readonly rows = new Map<string, object[]>();

  constructor(
    private readonly history: History,
    private readonly metrics: OwnMetrics,
  ) {}

  measure(name: string): Value {
    const place = `${this.history.layout.dir}: the metric "${name}"`;
    let value: unknown;
    try {
      value = this.metrics[name]?.(this.tables());
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(`${place} failed: ${messageOf(error)}. Mend it in its plugin.`);
    }
    if (typeof value === 'number') return Number.isFinite(value) ? value : null;
    if (value === null) return null;
    throw new InputError(
      `${place} gave ${value instanceof Promise ? 'a promise' : typeof value}. It must return a number, or null.`,
    );
  }

  /** Each metric gets lists of its own and frozen rows, so that one which sorts a table cannot change another's value. */
  private tables(): Parameters<OwnMetric>[0] {
    // An arm may leave a feature off its platform, and its tables are then empty.
    const tables = Object.fromEntries(
      namesUnder(this.history.registry.features.values(), 'tables').map((name) => [name, []]),
    );
    const { history } = this;
    const builtIn = TABLE_NAMES.map((name): [string, () => Iterable<object>] => [name, () => ROWS[name](history)]);
    for (const [name, read] of [...builtIn, ...featureTables(history)]) {
      let copy: object[] | undefined;
      const get = () => {
        const rows = this.rows.get(name) ?? Array.from<object, object>(read(), Object.freeze);
        this.rows.set(name, rows);
        copy ??= [...rows];
        return copy;
      };
      Object.defineProperty(tables, name, { get, enumerable: true });
    }
    return tables as unknown as Parameters<OwnMetric>[0];
  }
}
