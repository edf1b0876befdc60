// A program of its own, since a query may run or grow without end. It reads a `Job` and writes its `Outcome`.
import { readFileSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../runtime/errors.js';
import type { ColumnType } from '../export/columns.js';
import type { SpooledTable } from '../export/spool.js';

export interface Job {
  tables: SpooledTable[];
  queries: string[];
  /** For each query. */
  seconds: number;
  mostRows: number;
  /** Where the outcome goes. */
  out: string;
  /** Where DuckDB may spill. */
  scratch: string;
}

export interface Selected {
  columns: string[];
  rows: unknown[][];
}

/** `fault` is that of the first query with no result. */
export interface Outcome {
  results: Selected[];
  fault?: string;
}

const TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  integer: 'BIGINT',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  time: 'TIMESTAMP',
};

const job: Job = JSON.parse(readFileSync(0, 'utf8'));
const results: Selected[] = [];

function report(fault?: string): void {
  const plain = (_: string, value: unknown) =>
    typeof value !== 'bigint' ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  writeFileSync(job.out, JSON.stringify({ results, fault }, plain));
}

async function work(): Promise<void> {
  const { DuckDBInstance, StatementType, quotedIdentifier, quotedString } = await import('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:', {
    // With more, a sum could differ in its last bits from one time to the next.
    threads: '1',
    memory_limit: '4GB',
    temp_directory: job.scratch,
    max_temp_directory_size: '16GB',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  const connection = await instance.connect();
  for (const { name, columns, path } of job.tables) {
    const types = columns.map((column) => `${quotedString(column.name)}: '${TYPES[column.type]}'`).join();
    await connection.run(
      `create table ${quotedIdentifier(name)} as from read_json(${quotedString(path)}, format = 'newline_delimited', columns = {${types}})`,
    );
  }
  await connection.run('set enable_external_access = false; set lock_configuration = true');
  for (const sql of job.queries) {
    const timer = setTimeout(() => {
      report(`it took longer than ${job.seconds} s`);
      // A plain exit would wait for the query.
      process.kill(process.pid, 'SIGKILL');
    }, job.seconds * 1000);
    try {
      const statements = await connection.extractStatements(sql);
      const prepared = statements.count === 1 && (await statements.prepare(0));
      if (!prepared || prepared.statementType !== StatementType.SELECT) throw new Error('it must be one SELECT');
      const reader = await prepared.streamAndReadUntil(job.mostRows + 1);
      if (reader.currentRowCount > job.mostRows)
        throw new Error(`it gives more than ${job.mostRows} row${job.mostRows > 1 ? 's' : ''}`);
      results.push({ columns: reader.deduplicatedColumnNames(), rows: reader.getRowsJS() });
    } finally {
      clearTimeout(timer);
    }
  }
}

await work().then(
  () => report(),
  (error) => report(messageOf(error)),
);
