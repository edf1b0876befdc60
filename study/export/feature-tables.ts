import type { Row } from '../../agents/kit/feature.js';
import { InputError, messageOf } from '../../runtime/errors.js';
import { engineAt } from '../../sim/run/saved.js';
import type { History } from '../analysis/history.js';
import { type ColumnSpec, TABLE_NAMES } from './columns.js';

/** Anything but a text, a finite number or a truth value is given as JSON. */
function cellOf(value: unknown): Row[string] {
  if (value === undefined || value === null || (typeof value === 'number' && !Number.isFinite(value))) return null;
  return ['string', 'number', 'boolean'].includes(typeof value) ? (value as Row[string]) : JSON.stringify(value);
}

/** The columns of a table that declares none, and its rows with a cell of that type in each. */
export function plainTable(given: Iterable<object>): { columns: ColumnSpec[]; rows: Row[] } {
  const rows = Array.from(given, (row) => new Map(Object.entries(row).map(([name, value]) => [name, cellOf(value)])));
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))].map((name): ColumnSpec => {
    const cells = rows.flatMap((row) => row.get(name) ?? []);
    const isAll = (type: string) => cells.length > 0 && cells.every((cell) => typeof cell === type);
    return {
      name,
      type: isAll('number') ? 'number' : isAll('boolean') ? 'boolean' : 'text',
      nullable: true,
      meaning: '',
    };
  });
  const cellIn = (row: Map<string, Row[string]>, { name, type }: ColumnSpec) => {
    const cell = row.get(name) ?? null;
    return [name, type === 'text' && cell !== null ? String(cell) : cell];
  };
  return { columns, rows: rows.map((row) => Object.fromEntries(columns.map((column) => cellIn(row, column)))) };
}

/** The `tables` of the features that a history was given, each to be read as the run then stands. */
export function featureTables(history: History): [name: string, read: () => Row[]][] {
  const { world, registry, layout } = history;
  const taken = new Set([...TABLE_NAMES, 'runs', 'contrasts', 'effects'].map((name) => name.toLowerCase()));
  return world.installed.flatMap(([feature]) =>
    Object.entries(feature.tables ?? {}).map(([name, rowsOf]): [string, () => Row[]] => {
      if (taken.has(name.toLowerCase()))
        throw new InputError(`The feature "${feature.name}" has a table "${name}", and so has another. Rename it.`);
      taken.add(name.toLowerCase());
      const read = () => {
        try {
          return [...rowsOf(engineAt(history, registry).periodOf(world.totals.ticks).contextOf(feature.name))];
        } catch (error) {
          throw new InputError(
            `${layout.dir}: the table "${name}" failed: ${messageOf(error)}. Mend it in its plugin.`,
          );
        }
      };
      return [name, read];
    }),
  );
}
