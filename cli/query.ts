import { clip, counted, oneLine } from '../runtime/text.js';
import { type QueryOptions, type QueryResult, query } from '../study/query.js';
import { type Flags, optionsOf } from './flags.js';
import { RULE_BASED, report, table, warn } from './terminal.js';

const cell = (value: unknown) => clip(oneLine(typeof value === 'string' ? value : JSON.stringify(value)), 100);

function text({ columns, rows }: QueryResult): string {
  const lines = table([columns.map(cell), ...rows.map((row) => columns.map((name) => cell(row[name])))]);
  return `${lines}\n\n${counted(rows.length, 'row')}`;
}

export async function action(dir: string, sql: string, flags: Flags<QueryOptions>): Promise<void> {
  const result = await query(dir, sql, optionsOf(flags));
  report(result, flags, text);
  if (result.ruleBased && !flags.json) warn(RULE_BASED);
}
