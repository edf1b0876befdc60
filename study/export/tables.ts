import type { Particulars } from '../../souls/soul.js';
import type { History } from '../analysis/history.js';
import { columnsIn } from './attributes.js';
import { type ColumnSpec, TABLE_NAMES } from './columns.js';
import { featureTables, plainTable } from './feature-tables.js';
import type { Cells } from './formats.js';
import { ROWS } from './rows.js';

export interface Table {
  name: string;
  columns: ColumnSpec[];
  /** They are read as they are taken, and only once. */
  rows: Iterable<Cells>;
}

export function emptyTables(people: Particulars[]): Table[] {
  return TABLE_NAMES.map((name) => ({ name, columns: columnsIn(people, name), rows: [] }));
}

/** A plugin's table with no rows has no columns to go by, and is left out. */
export function tablesOf(history: History): Table[] {
  return [
    ...TABLE_NAMES.map((name) => ({
      name,
      columns: columnsIn(history.world.agents.values(), name),
      rows: ROWS[name](history),
    })),
    ...featureTables(history).map(([name, read]) => ({ name, ...plainTable(read()) })),
  ].filter(({ columns }) => columns.length > 0);
}
