import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { exportRun } from '../../study/index.js';
import { BUILT_IN_TABLES, columnsOf, TABLE_NAMES } from '../../study/tables/catalogue.js';
import { post, writtenRun } from '../support/journal.js';
import { folder, records, run } from '../support/runs.js';
import { mockModel } from '../support/saved.js';

/** Those that get a file even with no rows. */
const FORUM_TABLES = TABLE_NAMES.filter((name) => !Object(BUILT_IN_TABLES.get(name)?.table).omitEmpty);

const TYPES = { text: 'VARCHAR', integer: 'BIGINT', number: 'DOUBLE', boolean: 'BOOLEAN', time: 'TIMESTAMP' };

const plain = (cell) => (typeof cell === 'bigint' ? Number(cell) : cell instanceof Date ? cell.toISOString() : cell);

const study = async () => {
  const scenario = {
    ticks: 6,
    cohorts: [{ generate: 20, activity: 0.8, model: 'mock' }],
    interventions: [{ at: 1, plantVotes: true }, { at: 4, set: { hideScores: true } }, { broadcast: 'Hello' }],
    probes: [{ name: 'trust', question: 'Trust?', scale: [1, 5], at: 2 }],
  };
  return (await run(scenario, mockModel().options)).dir;
};

const oddTexts = () => {
  const texts = ['=1+1', '', '\u0000', '😀'.repeat(9), 'a\r\n"b"'];
  return writtenRun({ all: ['a'] }, [
    Array.from({ length: 45_000 }, (_, index) => post('a', `p${index}`, texts[index % texts.length])),
  ]);
};

test.each([
  ['a study', study],
  ['odd texts in several row groups, beside empty tables', oddTexts],
])('DuckDB reads from Parquet the types and the very rows of NDJSON: %s', async (_, make) => {
  const [dir, out] = [await make(), folder()];
  for (const format of ['parquet', 'ndjson']) await exportRun(dir, { format, out });
  const database = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await database.connect();
  for (const table of FORUM_TABLES) {
    const result = await connection.runAndReadAll('SELECT * FROM read_parquet($1)', [join(out, `${table}.parquet`)]);
    const names = result.columnNames();
    expect(result.columnTypes().map((type, index) => `${names[index]} ${type}`)).toEqual(
      columnsOf(table).map(({ name, type }) => `${name} ${TYPES[type]}`),
    );
    expect(result.getRowsJS().map((row) => row.map(plain))).toEqual(records(out, `${table}.ndjson`).map(Object.values));
  }
  connection.closeSync();
  database.closeSync();
});
