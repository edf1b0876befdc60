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
  rows: { cells: string[]; line: number }[];
}

/** The plain names by which a header is known. */
export interface Columns {
  /** A header has at least one of these. */
  required: string[];
  known: string[];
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

/** The delimiter and row that give a required column and the most known ones. */
function headerOf(text: string, { required, known }: Columns) {
  const score = (names: string[]) => names.filter((name) => known.includes(name)).length;
  return DELIMITERS.flatMap((delimiter) =>
    rowsOf(text, delimiter, { to: HEADER_WITHIN, skip_records_with_error: true })
      .map(({ record }, at) => ({ delimiter, at, header: record, names: record.map(plainName) }))
      .filter(({ names }) => required.some((name) => names.includes(name))),
  ).sort((a, b) => score(b.names) - score(a.names) || b.names.length - a.names.length)[0];
}

/** A CSV file as spreadsheets and people save one, or nothing if it has no such header. `path` is named in errors. */
export function readTable(source: string, path: string, columns: Columns): Table | undefined {
  const text = unfenced(source).replace(/\r\n?/g, '\n');
  const found = headerOf(text, columns);
  if (!found) return undefined;
  const { delimiter, at, header, names } = found;
  let parsed: Parsed[];
  try {
    parsed = rowsOf(text, delimiter).slice(at + 1);
  } catch (error) {
    throw new InputError(`${path}: this is not valid CSV (${clip(oneLine(messageOf(error)), 200)}). Mend the quotes.`);
  }
  const rows = parsed
    .filter(({ record }) => !names.every((name, column) => plainName(record[column] ?? '') === name))
    .map(({ record: cells, info }) => {
      const line = info.lines - cells.join('').split('\n').length + 1;
      if (cells.slice(names.length).some((cell) => cell.trim() !== '')) {
        throw new InputError(
          `${path}:${line}: this row has more cells than the header. Put double quotes round any cell that holds ${JSON.stringify(delimiter)}.`,
        );
      }
      return { cells, line };
    });
  return { header: header.map((name) => name.trim()), rows };
}
