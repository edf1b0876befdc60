import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { bundled } from '../../runtime/files.js';
import { clip } from '../../runtime/text.js';
import type { MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import type { Value } from '../analysis/statistics.js';
import { Spool } from '../export/spool.js';
import type { Table } from '../export/tables.js';
import type { Job, Outcome } from './database.js';

export const QUERY_SECONDS = 60;

/** It is large, so a plain install of Stoa leaves it out. */
export function hasDatabase(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve('@duckdb/node-api'));
  } catch {
    return false;
  }
}

/** Runs queries on the tables that they name, in a process that gets no key and whose SQL can reach nothing else. */
export function select(tables: Iterable<Table>, job: Pick<Job, 'queries' | 'seconds' | 'mostRows'>): Outcome {
  if (!hasDatabase()) throw new InputError('SQL needs DuckDB beside stoa-sim. Add it: npm install @duckdb/node-api');
  const words = job.queries.join(' ').toLowerCase();
  const isNamed = (name: string) => words.includes(name.toLowerCase()) || /\b(tables|query_table|query)\b/.test(words);
  const [spool, names] = [new Spool(), new Set<string>()];
  try {
    for (const table of tables) {
      names.add(table.name);
      if (isNamed(table.name)) spool.add(table);
    }
    const out = join(spool.dir, 'outcome.json');
    const { stderr, signal } = spawnSync(process.execPath, [bundled('dist/study/query/database.js')], {
      input: JSON.stringify({ ...job, tables: spool.spooled, out, scratch: join(spool.dir, 'spill') } satisfies Job),
      env: { TZ: 'UTC' },
      encoding: 'utf8',
    });
    if (!existsSync(out)) return { results: [], fault: `DuckDB stopped (${signal ?? clip(stderr, 500)})` };
    const { results, fault }: Outcome = JSON.parse(readFileSync(out, 'utf8'));
    const [missing] = /Table with name .* does not exist!/.exec(fault ?? '') ?? [];
    return { results, fault: missing ? `${missing} There are: ${[...names].join(', ')}` : fault };
  } finally {
    spool.remove();
  }
}

/** The value of each definition that has `sql`, by name. No row counts as no value. */
export function sqlMetrics(definitions: MetricDefinition[], tables: () => Iterable<Table>): Map<string, Value> {
  const wanted = definitions.filter(({ sql }) => sql);
  if (wanted.length === 0) return new Map();
  const queries = wanted.flatMap(({ sql }) => sql ?? []);
  const { results, fault } = select(tables(), { queries, seconds: QUERY_SECONDS, mostRows: 1 });
  return new Map(
    wanted.map(({ name }, index) => {
      const { columns = [], rows = [] } = results[index] ?? {};
      const value = rows[0]?.[0] ?? null;
      if (columns.length === 1 && (value === null || ['number', 'boolean'].includes(typeof value)))
        return [name, value === null ? null : Number(value)];
      throw new InputError(
        `The SQL of the metric "${name}" failed: ${results[index] ? 'it must give one number' : fault}`,
      );
    }),
  );
}
