// SQL in a metric gives the same number on a replay, and a query that never ends costs one time-out and leaves nothing.
import childProcess, { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { experiment, query, readMetrics, replayExperiment, report } from '../../study/index.js';
import { folder, MAIN, run } from '../support/runs.js';

const SMALL = { ticks: 3, cohorts: [{ generate: 12, activity: 0.5 }] };
const metricsOf = (queries) => queries.map((sql, index) => ({ name: `m${index}`, sql }));
const ENDLESS = 'select sum(hash(range)) from range((select count(*) from agents) * 1e12::bigint)';

test('an experiment whose metrics draw at random replays, and a draw does not depend on the other metrics', async () => {
  const metrics = metricsOf([
    'select sum(random() * sessions) from agents',
    'select hash(uuid()) % 1000000',
    'select sum(range) from range(100000) using sample 10',
    'select sum(range) from range(100000) using sample 10% (bernoulli, 1)',
    "select date_diff('day', date '2026-01-01', date '2026-01-01' + age(date '2026-01-03', date '2026-01-01'))",
  ]);
  const design = { scenario: SMALL, seeds: 2, arms: { a: {}, b: { feed: 'new' } }, metrics };
  const { dir, runs } = await experiment(design, { out: join(folder(), 'study'), workers: 0 });
  expect(await replayExperiment(dir)).toMatchObject({ runs: 4, unchecked: [] });
  expect((await replayExperiment(dir)).mismatch).toBeUndefined();
  expect((await readMetrics(runs[0].dir, { names: [metrics[1]] })).metrics.m1).toBe(runs[0].metrics.m1);
});

test.each([
  ['select epoch(now())', 'now reads the clock'],
  ['select year(CURRENT_DATE)', 'current_date reads the clock'],
  ['select epoch(localtimestamp)', 'localtimestamp reads the clock'],
  ["select epoch(age(timestamp '2020-01-01'))", 'age reads the clock'],
  ['select epoch(ago(interval 1 day))', 'ago reads the clock'],
  ['with ids as (select uuidv7() as id) select hash(id) % 9 from ids', 'uuidv7 reads the clock'],
  ['select count(*) from agents using sample 50%', 'sample has no seed'],
  ['select count(*) from agents tablesample 50% (bernoulli)', 'sample has no seed'],
  ["select length(current_setting('temp_directory'))", 'current_setting may give something else'],
  ['select count(*) from information_schema.columns', 'information_schema may give something else'],
  ["from query('select epoch(now())')", 'query may give something else'],
])('the metric %j is refused before the run', async (sql, reason) => {
  await expect(run({ ...SMALL, metrics: metricsOf([sql]) })).rejects.toThrow(reason);
});

test('a query may read the clock, and its time zone is UTC', async () => {
  const { dir } = await run(SMALL);
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { rows } = await query(dir, "select hour(timestamptz '2026-01-01 03:00:00+00') as h, year(now()) > 2000 as b");
  expect(rows).toEqual([{ h: 3, b: true }]);
});

test('a report waits once for a metric that never ends, and charts the others', async () => {
  // It is endless after each tick but the last, where the run itself takes it.
  const slow = 'select sum(hash(range)) from range((select (max(tick) < 2)::int from sessions) * 1e13::bigint)';
  const { dir } = await run({ ...SMALL, metrics: metricsOf([slow, 'select count(*) from sessions']) });
  const spy = vi.spyOn(childProcess, 'spawnSync');
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  await report(dir);
  const faults = spy.mock.results.map(({ value }) => JSON.parse(value.stdout).fault);
  expect(faults).toEqual(['it took longer than 60 s', undefined, undefined, undefined]);
});

const childrenOf = (pid) =>
  String(execFileSync('ps', ['-A', '-o', 'ppid=,pid=']))
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([parent, child]) => (parent === pid ? child : []));
const isRunning = (pid) =>
  /^[^Z]/.test(childProcess.spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).stdout);

test.each([
  ['Ctrl-C', (pid) => process.kill(-pid, 'SIGINT')],
  ['SIGTERM', (pid) => process.kill(pid, 'SIGTERM')],
  ['SIGKILL', (pid) => process.kill(pid, 'SIGKILL')],
])('%s in a query leaves no table and no DuckDB', async (_, stop) => {
  const [{ dir }, scratch] = [await run(SMALL), folder()];
  const options = { env: { ...process.env, TMPDIR: scratch }, detached: true, stdio: 'ignore' };
  const child = spawn(process.execPath, [MAIN, 'query', dir, ENDLESS, '--timeout', '500'], options);
  const patient = { timeout: 60_000, interval: 20 };
  const database = await vi.waitUntil(() => childrenOf(child.pid)[0], patient);
  onTestFinished(() => void (isRunning(database) && process.kill(database, 'SIGKILL')));
  await vi.waitUntil(() => readdirSync(scratch).length > 0, patient);
  stop(child.pid);
  await once(child, 'exit');
  await vi.waitUntil(() => !isRunning(database), patient);
  expect(readdirSync(scratch)).toEqual([]);
});
