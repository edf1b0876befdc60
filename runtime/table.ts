import { createRequire } from 'node:module';
import { InputError, messageOf } from './errors.js';
import { clip, oneLine, unfenced } from './text.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A spreadsheet may have a caption and notes above its header. */
const HEADER_WITHIN = 20;

export interface Table {
  /** As the file spells them. */
  header: string[];
  /** Without empty rows and repeats of the header. `line` is where a row starts. */
  rows: TableRow[];
  /** None for the sheet of a workbook. */
  delimiter?: string;
}

interface TableRow {
  cells: string[];
  line: number;
}

/** The plain names by which a header is known. */
export interface Columns {
  /** A header has at least one of these. */
  required: string[];
  known: string[];
  /** Failing `required`, a header is known by its shape. */
  orAny?: true;
}

interface Parsed {
  record: string[];
  info: { lines: number };
}

/** `Content_Text` and `content text` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function rowsOf(
  text: string,
  delimiter: string,
  options: { to?: number; skip_records_with_error?: true } = {},
): Parsed[] {
  const { parse } = createRequire(import.meta.url)('csv-parse/sync') as typeof import('csv-parse/sync');
  return parse(text, {
    delimiter,
    record_delimiter: '\n',
    info: true,
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    ...options,
  }) as unknown as Parsed[];
}

/** The first rows of a table, as one delimiter cuts them. */
interface Top {
  delimiter?: string;
  records: string[][];
}

type Header = Top & { at: number; names: string[] };

const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== '').length;
const isNumber = (cell = '') => /^-?\d+(?:[.,]\d+)?$/.test(cell.trim());

/** The first row that spans the table, unless it has a number over each column of numbers, and so is data. */
function headerByShape(top: Top): (Header & { fit: number })[] {
  const { records } = top;
  const widths = records.map(filled).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)] ?? 0;
  // A few headings may be missing, as that of pandas' row numbers is.
  const at = records.findIndex((cells) => filled(cells) >= Math.max(2, cells[0] ? 0.75 * usual : 0.75 * (usual - 1)));
  const [header, ...below] = at < 0 ? [] : records.slice(at);
  if (!header) return [];
  const overNumbers = header.filter((_, column) => below.length > 0 && below.every((cells) => isNumber(cells[column])));
  if (overNumbers.length > 0 && overNumbers.every(isNumber)) return [];
  const fit = 1 + below.filter(({ length }) => length === header.length).length;
  return [{ ...top, at, names: header.map(plainName), fit }];
}

/** The delimiter and row that give a required column and the most known ones. */
function headerOf(tops: Top[], { required, known, orAny }: Columns): Header | undefined {
  const score = ({ names }: Header) => names.filter((name) => known.includes(name)).length;
  const [named] = tops
    .flatMap((top) => top.records.map((cells, at) => ({ ...top, at, names: cells.map(plainName) })))
    .filter(({ names }) => required.some((name) => names.includes(name)))
    .sort((a, b) => score(b) - score(a) || b.names.length - a.names.length);
  if (!orAny || (named && score(named) > 1)) return named;
  const [shaped] = tops.flatMap(headerByShape).sort((a, b) => b.fit - a.fit || b.names.length - a.names.length);
  // One known word further down, such as "identity", is an answer in a survey and no heading.
  const isAnswer = named && shaped && shaped.at < named.at && shaped.names.length === named.names.length;
  return isAnswer ? shaped : (named ?? shaped);
}

function tableUnder({ records, at, names, delimiter }: Header, all: TableRow[], path: string): Table {
  const rows = all
    .slice(at + 1)
    .filter(({ cells }) => !names.every((name, column) => plainName(cells[column] ?? '') === name));
  const long = rows.find(({ cells }) => filled(cells.slice(names.length)) > 0);
  if (long) {
    throw new InputError(
      `${path}:${long.line}: this row has more cells than the header. Put double quotes round any cell that holds ${JSON.stringify(delimiter)}.`,
    );
  }
  return { header: (records[at] ?? []).map((name) => name.trim()), rows, delimiter };
}

/** A CSV file as spreadsheets and people save one, or nothing if it has no such header. `path` is named in errors. */
export function readTable(source: string, path: string, columns: Columns): Table | undefined {
  const text = unfenced(source).replace(/\r\n?/g, '\n');
  const tops = DELIMITERS.map((delimiter) => ({
    delimiter,
    records: rowsOf(text, delimiter, { to: HEADER_WITHIN, skip_records_with_error: true }).map(({ record }) => record),
  }));
  const header = headerOf(tops, columns);
  if (!header?.delimiter) return undefined;
  let parsed: Parsed[];
  try {
    parsed = rowsOf(text, header.delimiter);
  } catch (error) {
    throw new InputError(`${path}: this is not valid CSV (${clip(oneLine(messageOf(error)), 200)}). Mend the quotes.`);
  }
  const rows = parsed.map(({ record: cells, info }) => ({
    cells,
    line: info.lines - cells.join('').split('\n').length + 1,
  }));
  return tableUnder(header, rows, path);
}

/** The same for the sheet of a workbook, whose rows are all of one length. */
export function sheetTable(sheet: string[][], path: string, columns: Columns): Table | undefined {
  const rows = sheet.map((cells, index) => ({ cells, line: index + 1 })).filter(({ cells }) => filled(cells) > 0);
  const header = headerOf([{ records: rows.slice(0, HEADER_WITHIN).map(({ cells }) => cells) }], columns);
  return header && tableUnder(header, rows, path);
}
