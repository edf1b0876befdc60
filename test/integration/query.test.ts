import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { experiment, exportRun, measureExperiment, methods, query, replayExperiment } from '../../study/index.js';
import { blog } from '../support/microblog.js';
import { folder, records, run, stoa } from '../support/runs.js';
import { mockModel } from '../support/saved.js';

const QUIET = { name: 'quiet', sql: 'select avg((posts = 0)::int) from agents' };
const study = (design, options = {}) => experiment(design, { out: join(folder(), 'study'), workers: 0, ...options });

test('SQL gives what the tables hold, and a scenario can list it as a metric', async () => {
  const { dir, posts, metrics } = await run(blog({ ticks: 2, metrics: [QUIET] }));
  const authors = new Set(records(dir).flatMap(({ type, agent }) => (type === 'post' ? agent : [])));
  expect(metrics.quiet).toBeCloseTo(1 - authors.size / 12, 12);
  const { json } = await stoa(['query', dir, 'select count(*) as n from posts', '--json']);
  expect(json).toEqual({ columns: ['n'], rows: [{ n: posts }], ruleBased: true });
});

test('SQL reaches no file, extension or setting, and stops at its time limit', async () => {
  const { dir } = await run(blog({ ticks: 1 }));
  const scratch = folder({ 'secret.csv': 'word\nhidden' });
  for (const sql of [
    `from '${scratch}/secret.csv'`,
    `from read_text('${scratch}/secret.csv')`,
    `from glob('${scratch}/*')`,
    `copy agents to '${scratch}/out.csv'`,
    `attach '${scratch}/out.db'`,
    'load httpfs',
    'set enable_external_access = true',
    'select 1; select 2',
    'drop table agents',
  ])
    await expect(query(dir, sql), sql).rejects.toThrow(/disabled by configuration|must be one SELECT/);
  expect(['out.csv', 'out.db'].some((name) => existsSync(join(scratch, name)))).toBe(false);
  await expect(query(dir, 'select sum(hash(range)) from range(1e13::bigint)', { timeout: 0.5 })).rejects.toThrow(
    'longer than 0.5 s',
  );
  await expect(query(dir, 'from range(200000)')).rejects.toThrow('more than 100000 rows');
});

test.each([
  ['select avg(post) from agents', /"post" not found/],
  ['select 1, 2', /must give one number/],
  ["select 'a'", /must give one number/],
])('the metric %j is refused before a model is called', async (sql, message) => {
  const { requests, options } = mockModel();
  await expect(run(blog({ metrics: [{ name: 'slip', sql }] }, { model: 'mock' }), options)).rejects.toThrow(message);
  expect(requests).toEqual([]);
});

test("an experiment's folder is queried, exported, measured, described and run again as a whole", async () => {
  const scenario = blog({ ticks: 2, metrics: ['posts', QUIET] }, { attributes: { arm: { choose: { left: 1 } } } });
  const factors = { pace: { slow: {}, fast: { cohorts: [{ activity: 1 }] } }, news: { none: {}, some: { news: 2 } } };
  const { dir, runs, contrasts, design } = await study({ scenario, seeds: 2, factors });

  const { rows } = await query(
    dir,
    'select arm, seed, sum(posts) as posts, min(attribute_arm) as own from agents group by all',
  );
  expect(rows).toHaveLength(8);
  for (const { arm, seed, metrics } of runs)
    expect(rows).toContainEqual({ arm, seed, posts: metrics.posts, own: 'left' });
  const levels = await query(dir, "select pace, news, quiet from runs where arm = 'fast+none' and seed = 2");
  expect(levels.rows).toEqual([{ pace: 'fast', news: 'none', quiet: runs[6].metrics.quiet }]);

  const out = join(folder(), 'tables');
  for (const format of ['ndjson', 'parquet', 'gexf']) await exportRun(dir, { format, out });
  expect(records(out, 'sessions.ndjson')).toHaveLength(runs.reduce((sum, { sessions }) => sum + sessions, 0));
  expect(records(out, 'contrasts.ndjson').map(({ p }) => p)).toEqual(contrasts.map(({ p }) => p));
  expect(existsSync(join(out, 'fast+some.seed-2.follows.gexf'))).toBe(true);

  const more = await measureExperiment(dir, { names: ['posts', 'repostGini'] });
  expect(more.contrasts.slice(0, 6)).toEqual(contrasts);
  expect(more.contrasts.slice(6).map(({ metric, exploratory }) => [metric, exploratory])).toEqual(
    Array(3).fill(['repostGini', true]),
  );

  const { markdown } = methods(dir);
  for (const words of [
    design.hash,
    '| fast+some | 2 | 48 | 0 |',
    'You are a user of a microblog.',
    '"name":"repost"',
    'rule-based',
  ])
    expect(markdown).toContain(words);
  expect(await replayExperiment(dir)).toMatchObject({ runs: 8, unchecked: [], results: { contrasts } });

  expect((await study(dir)).runs.map(({ digest }) => digest)).toEqual(runs.map(({ digest }) => digest));
  const again = await study(dir, { ...mockModel().options, model: 'mock', keepGoing: true });
  expect(again).toMatchObject({
    status: 'done',
    models: ['mock'],
    design: { factors: design.factors, metrics: design.metrics },
  });
});
