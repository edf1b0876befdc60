// A table as its readers get it, and how the rows that a plugin gives are brought into that shape.
import type { Cells, Column, ColumnType } from '../../agents/kit/tables.js';
import { InputError, messageOf } from '../../runtime/errors.js';
import { clip } from '../../runtime/text.js';

export type { Cells, ColumnType };

export interface ColumnSpec {
  name: string;
  type: ColumnType;
  nullable: boolean;
  meaning: string;
}

export interface FilledTable {
  name: string;
  columns: ColumnSpec[];
  /** They are made as they are taken. */
  rows: Iterable<Cells>;
  omitEmpty?: boolean;
}

export function columnsIn({ columns }: { columns: Record<string, Column> }): ColumnSpec[] {
  return Object.entries(columns).map(([name, [type, meaning]]) => ({
    name,
    type: type.replace('?', '') as ColumnType,
    nullable: type.endsWith('?'),
    meaning,
  }));
}

const FITS: Record<ColumnType, (cell: unknown) => boolean> = {
  text: (cell) => typeof cell === 'string',
  integer: Number.isSafeInteger,
  number: Number.isFinite,
  boolean: (cell) => typeof cell === 'boolean',
  time: (cell) => typeof cell === 'string' && new Date(cell).toJSON() === cell,
};

function fitted(row: Cells, columns: ColumnSpec[]): Cells {
  const stray = Object.keys(row).find((key) => !columns.some(({ name }) => name === key));
  if (stray !== undefined) throw new TypeError(`a row has "${stray}", which is not among its "columns"`);
  return Object.fromEntries(
    columns.map(({ name, type, nullable }) => {
      const cell = Object.hasOwn(row, name) ? (row[name] ?? null) : null;
      if (cell === null ? nullable : FITS[type](cell)) return [name, cell];
      throw new TypeError(`its column "${name}" has the type ${type}, and a row gives ${clip(String(cell), 80)}`);
    }),
  );
}

/** The rows of a plugin's table, held to its `columns` if it declares any. Whatever goes wrong is laid at `place`. */
export function* checkedRows(read: () => Iterable<Cells>, columns: ColumnSpec[] | undefined, place: string) {
  try {
    for (const row of read()) yield columns ? fitted(row, columns) : row;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${place} failed: ${messageOf(error)}. Mend it in its plugin.`);
  }
}

/** Anything but a text, a finite number or a truth value is given as JSON. */
function cellOf(value: unknown): Cells[string] {
  if (value === undefined || value === null || (typeof value === 'number' && !Number.isFinite(value))) return null;
  return ['string', 'number', 'boolean'].includes(typeof value) ? (value as Cells[string]) : JSON.stringify(value);
}

/** The columns of a table that declares none, and its rows with a cell of that type in each. */
export function plainTable(given: Iterable<object>): { columns: ColumnSpec[]; rows: Cells[] } {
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
  const cellIn = (row: Map<string, Cells[string]>, { name, type }: ColumnSpec) => {
    const cell = row.get(name) ?? null;
    return [name, type === 'text' && cell !== null ? String(cell) : cell];
  };
  return { columns, rows: rows.map((row) => Object.fromEntries(columns.map((column) => cellIn(row, column)))) };
}
