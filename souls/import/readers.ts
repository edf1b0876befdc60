import { extname } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { checkNoNul, readText } from '../../runtime/files.js';
import type { Field, PersonRecord, Rows, TableRules } from './fields.js';
import { jsonLineRows, jsonRows } from './json-rows.js';
import { tableRows, workbookRows } from './table-rows.js';
import { formatOf, unpacked } from './unpack/index.js';
import { MOST_BYTES } from './unpack/limits.js';

type Reader = (file: string, rules: TableRules) => Rows;

function textOf(file: string): string {
  const format = formatOf(file);
  if (format) throw new InputError(`${file}: this is not text, but ${format.is}. ${format.remedy}`);
  const text = readText(file, MOST_BYTES);
  checkNoNul(text, file);
  return text;
}

const delimited: Reader = (file, rules) => tableRows(textOf(file), file, rules);

function parquet(file: string): Rows {
  const { header, rows } = unpacked(file, '.parquet');
  const fieldsOf = (cells: unknown[]) => header.map((heading, column): Field => [heading, cells[column]]);
  return { rows: rows.map((cells, index) => ({ fields: fieldsOf(cells), place: `${file}, row ${index + 1}` })) };
}

const jsonLines: Reader = (file) => ({ rows: jsonLineRows(textOf(file), file) });

const READERS: Record<string, Reader> = {
  '.csv': delimited,
  '.tsv': delimited,
  '.txt': delimited,
  '.json': (file) => ({ rows: jsonRows(textOf(file), file) }),
  '.jsonl': jsonLines,
  '.ndjson': jsonLines,
  '.xlsx': (file, rules) => workbookRows(unpacked(file, '.xlsx'), file, rules),
  '.parquet': parquet,
};

export function isProfileFile(name: string): boolean {
  return Object.hasOwn(READERS, extname(name).toLowerCase());
}

/** pandas and R write row numbers under no heading, and read them back under one of these, once more at each pass. */
const ROW_NUMBERS = /^(?:unnamed:? ?0(?:\.\d+)*|__index_level_\d+__|level_0|\.\.\.1)$/i;
/** Further right, such a column holds data that has lost its heading. */
const UNNAMED = /^(?:unnamed:? ?\d+)?$/i;

function withoutRowNumbers(row: PersonRecord): PersonRecord {
  const isRowNumber = ([heading, cell]: Field, column: number) =>
    (ROW_NUMBERS.test(heading) || (column < 2 && UNNAMED.test(heading))) && Number.isInteger(Number(cell));
  return { ...row, fields: row.fields.filter((field, column) => !isRowNumber(field, column)) };
}

/** The rows of a file for which `isProfileFile` holds. */
export function readRows(file: string, rules: TableRules): Rows {
  const { rows, ...rest } = READERS[extname(file).toLowerCase()]?.(file, rules) ?? { rows: [] };
  return { rows: rows.map(withoutRowNumbers), ...rest };
}
