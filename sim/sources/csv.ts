import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../runtime/errors.js';
import { clip, oneLine } from '../../runtime/text.js';
import { type Entry, entryOf, FIELD_NAMES, plainName } from './entry.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A spreadsheet may have a caption and notes above its header. */
const HEADER_WITHIN = 20;
const KNOWN = Object.values(FIELD_NAMES).flat();

interface Row {
  record: string[];
  info: { lines: number };
}

function rowsOf(text: string, delimiter: string, options: { to?: number; skip_records_with_error?: true } = {}): Row[] {
  const { parse } = createRequire(import.meta.url)('csv-parse/sync') as typeof import('csv-parse/sync');
  return parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    info: true,
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    ...options,
  }) as unknown as Row[];
}

/** The delimiter and row that give a title column and the most other known columns. */
function headerOf(text: string): { delimiter: string; at: number; names: string[] } | undefined {
  const known = (names: string[]) => names.filter((name) => KNOWN.includes(name)).length;
  return DELIMITERS.flatMap((delimiter) =>
    rowsOf(text, delimiter, { to: HEADER_WITHIN, skip_records_with_error: true })
      .map(({ record }, at) => ({ delimiter, at, names: record.map(plainName) }))
      .filter(({ names }) => FIELD_NAMES.title.some((name) => names.includes(name))),
  ).sort((a, b) => known(b.names) - known(a.names) || b.names.length - a.names.length)[0];
}

export function csvEntries(text: string, path: string): Entry[] {
  const header = headerOf(text);
  if (!header) {
    throw new InputError(
      `${path}: this is not RSS, Atom or JSON, and as CSV it has no "title" column. Start it with the row: title,summary,url,tags`,
    );
  }
  const { delimiter, at, names } = header;
  let rows: Row[];
  try {
    rows = rowsOf(text, delimiter).slice(at + 1);
  } catch (error) {
    throw new InputError(`${path}: this is not valid CSV (${clip(oneLine(messageOf(error)), 200)}). Mend the quotes.`);
  }
  return rows
    .filter(({ record }) => record.map(plainName).join() !== names.join())
    .map(({ record, info }) => {
      if (record.slice(names.length).some((cell) => cell.trim() !== '')) {
        throw new InputError(
          `${path}:${info.lines}: this row has more cells than the header. Put double quotes round any cell that holds ${JSON.stringify(delimiter)}.`,
        );
      }
      return entryOf((name) => record.filter((_, column) => names[column] === name));
    });
}
