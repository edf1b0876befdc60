import { InputError } from '../../runtime/errors.js';
import { plainName, readTable } from '../../runtime/table.js';
import { type Field, KEYS, type Row } from './fields.js';

const COLUMNS = { required: [...KEYS.name, ...KEYS.identity], known: Object.values(KEYS).flat() };

/** pandas writes its row numbers under no heading, and reads them back as `Unnamed: 0`. */
function isRowNumber([label, cell]: Field): boolean {
  return /^(?:unnamed\d+)?$/.test(plainName(label)) && Number.isInteger(Number(cell));
}

export function tableRows(text: string, file: string): Row[] {
  const table = readTable(text, file, COLUMNS);
  if (!table) {
    throw new InputError(`${file}: no row here names the columns. Start the table with the row: name,description`);
  }
  return table.rows.map(({ cells, line }) => {
    const fields = table.header.map((label, column): Field => [label, cells[column] ?? '']);
    return {
      fields: fields.filter((field, column) => column > 1 || !isRowNumber(field)),
      place: `${file}:${line}`,
      line,
    };
  });
}
