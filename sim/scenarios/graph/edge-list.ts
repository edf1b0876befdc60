import { createRequire } from 'node:module';
import type { Options } from 'csv-parse/sync';
import { InputError, messageOf } from '../../../runtime/errors.js';
import { clip, oneLine } from '../../../runtime/text.js';
import { type Columns, columnsOf, NO_HEADER } from './columns.js';
import type { Edge } from './edge.js';
import type { Roster } from './roster.js';

const BLANKS = [' ', '\t', '\u00a0'];
const DELIMITERS = [[','], [';'], ['\t'], ['|'], BLANKS];
/** A spreadsheet may have a caption and notes above its header. */
const HEADER_WITHIN = 20;
/** With no header: the two ends, a weight and a time. */
const MOST_CELLS = 4;

/** A spreadsheet's `#N/A` or `#REF!` is a broken edge, and must not vanish as a comment. */
const COMMENT = /^[ \t]*(?:%|"?#(?!N\/A|[A-Z/0]+[!?])).*/gm;

type OnRow = (cells: string[], line: number) => void;

/** Without comments, and without the `{'weight': 1}` that networkx ends a line with. Line numbers stay as they were. */
function bare(text: string): string {
  return text
    .replace(/^sep=.$/m, '')
    .replace(COMMENT, '')
    .replace(/[ \t]#[ \t][^"#\n]*$/gm, '')
    .replace(/[ \t,;|]\{[^{\n]*\}$/gm, '');
}

/** Row by row, so that a long file is never held as cells. */
function eachRow(text: string, delimiter: string[], onRow: OnRow, options?: Options): void {
  const { parse } = createRequire(import.meta.url)('csv-parse/sync') as typeof import('csv-parse/sync');
  parse(text, {
    delimiter,
    record_delimiter: '\n',
    ltrim: delimiter !== BLANKS,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    ...options,
    on_record: (record: string[], { lines }) => {
      const cells = record.map((cell) => cell.trim());
      onRow(delimiter === BLANKS ? cells.filter(Boolean) : cells, lines);
      return null;
    },
  });
}

/** The delimiter that splits most of the first rows into known names, and the header among those rows. */
function layoutOf(text: string, roster: Roster) {
  const start = text.slice(0, text.search(/\S/) + 65_536);
  const layouts = DELIMITERS.map((delimiter) => {
    let header: { columns: Columns; cells: string[]; line: number } | undefined;
    let score = 0;
    const onRow: OnRow = (cells, line) => {
      if (cells.length < 2) return;
      const known = Math.min(2, cells.filter((cell) => roster.knows(cell)).length);
      const columns = known < 2 && columnsOf(cells);
      // The last one counts, since a caption such as "Follows from the survey" can pass for a header.
      if (columns) header = { columns, cells, line };
      score += columns ? 3 : 1 + known;
    };
    eachRow(start, delimiter, onRow, { to: HEADER_WITHIN, skip_records_with_error: true });
    return { delimiter, header, score };
  });
  return layouts.reduce((best, each) => (each.score > best.score ? each : best));
}

/** numpy and SNAP write the header as the last comment above the edges. */
function commentedColumns(text: string): Columns | undefined {
  const above = text.slice(0, text.search(/^[ \t]*[^#%\s]/m)).trimEnd();
  const words = above.slice(above.lastIndexOf('\n') + 1).match(/[^#%\s,;|]+/g) ?? [];
  return words.length <= MOST_CELLS && columnsOf(words.slice(0, 2)) ? columnsOf(words) : undefined;
}

/** Gives `add` each edge of a file with one on each line. */
export function readEdgeList(source: string, path: string, roster: Roster, add: (edge: Edge) => void): void {
  const text = bare(source);
  const { delimiter, header } = layoutOf(text, roster);
  const columns = header?.columns ?? commentedColumns(source) ?? NO_HEADER;
  const width = header?.cells.length ?? MOST_CELLS;
  let rows = 0;

  const onRow: OnRow = (cells, line) => {
    const place = () => `${path}:${line}`;
    const [source = '', target = ''] = [cells[columns.source], cells[columns.target]];
    if (header) {
      if (source === header.cells[columns.source] && target === header.cells[columns.target]) return;
      // What stands above the header is a caption, unless the file was sorted with its header in it.
      if (line < header.line && !(roster.knows(source) && roster.knows(target))) return;
    } else if (rows++ === 0 && !/\d/.test(source) && !roster.knows(source) && !roster.knows(target) && !roster.isOpen) {
      throw new InputError(
        `${place()}: "${clip(cells.join(' '), 80)}" is neither a header such as "source,target" nor the names of two agents.${roster.remedyFor(source)}`,
      );
    }
    // The follows.csv of an export also holds the communities that agents joined.
    if (cells[columns.kind]?.toLowerCase() === 'community') return;
    const third = cells[2] ?? '';
    const isList = !header && third !== '' && Number.isNaN(Number(third)) && roster.isName(third);
    if (!source || !target || isList || cells.slice(width).some(Boolean)) {
      throw new InputError(
        `${place()}: "${clip(cells.join(' ').trim(), 80)}" is not one edge. Put one follower and one agent whom it follows on each line.`,
      );
    }
    const isUndone = cells[columns.action]?.toLowerCase() === 'unfollow';
    add({ source, target, type: cells[columns.type], weight: cells[columns.weight], isUndone, place });
  };

  try {
    eachRow(text, delimiter, onRow);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path}: this is not valid CSV (${clip(oneLine(messageOf(error)), 200)}). Mend the quotes.`);
  }
}
