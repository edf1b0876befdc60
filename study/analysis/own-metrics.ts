import { z } from 'zod';
import { InputError, messageOf } from '../../runtime/errors.js';
import { TABLE_NAMES, type Tables } from '../export/columns.js';
import { ROWS } from '../export/rows.js';
import type { History } from './history.js';
import { MEASURES } from './measures.js';
import type { Value } from './statistics.js';

/**
 * A metric of your own, over the tables of `stoa export`. `null` or `NaN` says that there is nothing to measure.
 * @example const questions: OwnMetric = ({ posts }) => posts.filter(({ title }) => title.endsWith('?')).length;
 */
export type OwnMetric = (tables: Tables) => number | null;
export type OwnMetrics = Record<string, OwnMetric>;

export const metricsSchema = z
  .record(
    z.string(),
    z.custom<OwnMetric>((value) => typeof value === 'function', 'must be a function of the tables'),
  )
  .superRefine((metrics, context) => {
    for (const name of Object.keys(metrics)) {
      const fault = (message: string) => context.addIssue({ code: 'custom', path: [name], message });
      if (Object.hasOwn(MEASURES, name)) fault('is the name of a built-in metric. Choose another');
      else if (!/^[A-Za-z][\w-]{0,63}$/.test(name)) fault('must be a short word of letters, digits, "-" and "_"');
    }
  });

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
  private tables(): Tables {
    const tables = {};
    for (const name of TABLE_NAMES) {
      let copy: object[] | undefined;
      const get = () => {
        const rows = this.rows.get(name) ?? Array.from<object, object>(ROWS[name](this.history), Object.freeze);
        this.rows.set(name, rows);
        copy ??= [...rows];
        return copy;
      };
      Object.defineProperty(tables, name, { get, enumerable: true });
    }
    return tables as Tables;
  }
}
