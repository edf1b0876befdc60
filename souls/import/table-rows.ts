import { expecting } from '../../runtime/columns.js';
import { InputError } from '../../runtime/errors.js';
import { type Expected, plainHeading, plainName, readTable, sheetTable, type Table } from '../../runtime/table.js';
import { listed, type Warning } from '../warning.js';
import { type Field, KEYS, type Rows, type TableRules } from './fields.js';
import type { Sheet } from './unpack/workbook.js';

const TOTAL =
  /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|insgesamt|totaal|totale|suma|итого|всего|合计|总计|合計|總計|합계)\s?[:：]?$/i;
/** In any other column, these could be answers. */
const TOTAL_AMONG_NAMES = /^(?:average|mean|median|count)\s?:?$/i;
const FIGURE = /^(?:[-–—]?|[-+]?\p{Sc}?\s?\d[\d\s.,']{0,24}(?:[%\p{Sc}]|\p{L}{1,12})?)$/u;

/** A header has a name, a description or a column that the scenario names. Failing that, it is known by its shape. */
function expectedBy({ roles = {}, columns }: TableRules): Expected {
  const ruled = Object.keys(roles).map(plainName).filter(Boolean);
  return { ...expecting<string>({ ...KEYS, ruled }, ['name', 'identity', 'ruled'], columns), orAny: true };
}

function noHeader(file: string): InputError {
  return new InputError(`${file}: no row here names the columns. Start the table with a row such as: name,description`);
}

/** A label such as "Total", and then nothing but figures. Someone who is called Total has more to say. */
function isTotal(cells: string[], header: string[]): boolean {
  const at = cells.findIndex((cell) => !FIGURE.test(cell));
  const label = cells[at] ?? '';
  const isName = KEYS.name.includes(plainHeading(header[at] ?? ''));
  if (!TOTAL.test(label) && !(isName && TOTAL_AMONG_NAMES.test(label))) return false;
  const isFirst = isName || cells.slice(0, at).every((cell) => cell === '');
  return isFirst && cells.slice(at + 1).every((cell) => FIGURE.test(cell));
}

/** In a table of texts, a last row such as `Total,3` could be one to publish or a sum, so it is neither taken nor dropped. */
export function refuseTotal({ header, rows }: Table, path: string): void {
  const last = rows.at(-1);
  if (!last || rows.length < 2 || !isTotal(last.cells, header)) return;
  throw new InputError(
    `${path}:${last.line}: this row seems to sum up the others. Remove it, or if it is meant, move it up.`,
  );
}

function rowsIn({ header, rows: all, delimiter }: Table, file: string): Rows {
  // Under its header, Qualtrics puts a row of questions and a row of its own ids.
  const answers = all[1]?.cells[0]?.startsWith('{"ImportId"') ? all.slice(2) : all;
  const totals = new Set(answers.filter(({ cells }) => isTotal(cells, header)));
  const lines = [...totals].map(({ line }) => line);
  const message = `A row that sums up the others is no agent, and is left out${lines.length > 1 ? `, as are ${lines.length - 1} more below` : ''}.`;
  return {
    rows: answers
      .filter((row) => !totals.has(row))
      .map(({ cells, line }) => ({
        fields: header.map((label, column): Field => [label, cells[column] ?? '']),
        place: `${file}:${line}`,
        line,
      })),
    warnings: lines.slice(0, 1).map((line) => ({ kind: 'from a table whose totals are left out', message, line })),
    hasDecimalCommas: delimiter !== undefined && delimiter !== ',',
    isSheet: true,
  };
}

export function tableRows(text: string, file: string, rules: TableRules): Rows {
  const table = readTable(text, file, expectedBy(rules));
  if (!table) throw noHeader(file);
  return rowsIn(table, file);
}

/** The first sheet with a heading that is known, or else the one with the most rows, since a codebook may come first. */
export function workbookRows(sheets: Sheet[], file: string, rules: TableRules): Rows {
  const expected = expectedBy(rules);
  const isKnown = ({ header }: Table) => header.some((heading) => expected.required.includes(plainName(heading)));
  const [best, ...others] = sheets
    .flatMap(({ name, cells }) => {
      const table = sheetTable(cells, file, expected);
      return table
        ? { name, table, rank: isKnown(table) && table.rows.length > 0 ? Number.MAX_SAFE_INTEGER : table.rows.length }
        : [];
    })
    .sort((a, b) => b.rank - a.rank);
  if (!best) throw noHeader(file);
  const { warnings = [], ...rows } = rowsIn(best.table, file);
  const unread: Warning = {
    kind: 'from one sheet of several',
    message: `The sheet ${listed([best.name])} is read, and not ${listed(others.map(({ name }) => name))}. To use another, save it as a file of its own.`,
  };
  return { ...rows, warnings: others.length > 0 ? [unread, ...warnings] : warnings };
}
