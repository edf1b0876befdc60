import { InputError } from '../../runtime/errors.js';
import { plainName, readTable } from '../../runtime/table.js';
import { refuseTotal } from './columns.js';
import { type Entry, entryOf, FIELD_NAMES } from './entry.js';

const COLUMNS = { required: FIELD_NAMES.title, known: Object.values(FIELD_NAMES).flat() };

export function csvEntries(text: string, path: string): Entry[] {
  const table = readTable(text, path, COLUMNS);
  if (!table) {
    throw new InputError(
      `${path}: this is not RSS, Atom or JSON, and as CSV it has no "title" column. Start it with the row: title,summary,url,tags`,
    );
  }
  refuseTotal(table, path);
  const names = table.header.map(plainName);
  return table.rows.map(({ cells }) => entryOf((name) => cells.filter((_, column) => names[column] === name)));
}
