import { expect, test } from 'vitest';
import { wallClock } from './support/clock.js';
import { records, run, stoa } from './support/runs.js';
import { crowd, HAIKU, serve } from './support/scripted.js';

const coldReads = ({ requests }) => requests.filter(({ usage }) => usage.cache_read_input_tokens === 0);

test.each([
  { batch: false, most: 0.3 },
  { batch: true, most: 0.15 },
])('input for five rounds costs at most $most of its list price with batch $batch', async ({ batch, most }) => {
  const { server, options } = await serve();
  const summary = await run(crowd(8, { waves: 2 }), { ...options, batch });
  expect(summary).toMatchObject({ status: 'done', failedSessions: 0, notes: [], unconfirmedUsd: 0 });
  expect(summary.modelCalls).toBeGreaterThanOrEqual(8 * 6);
  expect(server.refusals).toEqual([]);
  const { usd, inputUsd, uncachedInputUsd } = server.bill;
  expect(inputUsd / uncachedInputUsd).toBeLessThanOrEqual(most);
  expect(summary.costUsd).toBeCloseTo(usd, 9);
  expect(records(summary.dir, 'tape.ndjson').reduce((sum, entry) => sum + entry.usd, 0)).toBeCloseTo(usd, 9);
  const outputSaved = batch ? usd - inputUsd : 0;
  expect(summary.savedUsd).toBeCloseTo(uncachedInputUsd - inputUsd + outputSaved, 9);
  expect(coldReads(server)).toHaveLength(1);
});

test('each round reads all that the round before it sent', async () => {
  const { server, options } = await serve();
  await run(crowd(1), options);
  const usages = server.requests.slice(0, 6).map(({ usage }) => usage);
  const cached = usages.map((usage) => usage.cache_read_input_tokens + usage.cache_creation_input_tokens);
  expect(usages.slice(1).map((usage) => usage.cache_read_input_tokens)).toEqual(cached.slice(0, -1));
  expect(usages.slice(0, 5).map((usage) => usage.input_tokens)).toEqual([0, 0, 0, 0, 0]);
});

test('each distinct prefix has one leader, and cohorts that share a prefix share it', async () => {
  const { server, options } = await serve({ latency: () => 5 });
  const cohort = { generate: 3, activity: 1, rounds: 1 };
  const cohorts = [cohort, cohort, { ...cohort, guidelines: false }];
  await run({ ticks: 1, waves: 1, cohorts }, { ...options, concurrency: 32 });
  expect(coldReads(server)).toHaveLength(2);
});

test('a prefix that has expired gets a leader again', async () => {
  const advance = wallClock();
  const { server, options } = await serve({ latency: () => 5 });
  const idle = [61];
  const onProgress = ({ done }) => done >= 1 && advance(idle.pop() ?? 0);
  const summary = await run(crowd(4, { ticks: 2, rounds: 1 }), { ...options, onProgress });
  expect(coldReads(server)).toHaveLength(2);
  expect(summary.notes).toEqual([]);
});

test('a cache that the server ignores is explained', async () => {
  const { options } = await serve({ cache: false });
  const { notes, tokens } = await run(crowd(2, { rounds: 1 }), options);
  expect(tokens.cached).toBe(0);
  expect(notes).toEqual([expect.stringContaining('neither read nor wrote')]);
});

test('a prefix too short for the model to cache is explained', async () => {
  const { options } = await serve({ thinking: false });
  const scenario = crowd(2, { rounds: 1, tools: ['search_posts'], guidelines: false });
  const { notes } = await run(scenario, { ...options, model: 'anthropic/claude-haiku-4-5' });
  expect(notes).toEqual([expect.stringContaining('minimum of 4,096 tokens')]);
});

test('rounds that outlast the rolling marks are explained', async () => {
  const advance = wallClock();
  const { options } = await serve();
  const { notes } = await run(crowd(1), { ...options, onProgress: () => advance(6) });
  expect(notes).toEqual([expect.stringContaining('a round took over 5 minutes')]);
});

test('the summary shows the default budget, the share read from cache and the money saved', async () => {
  const { flags, env } = await serve();
  const args = ['run', '--agents', '2', '--ticks', '1', '--activity', '1', '--model', HAIKU];
  const { status, stdout, stderr } = await stoa([...args, ...flags], { env });
  expect(status).toBe(0);
  expect(stderr).toMatch(/^No budget was given, so the default of \$5\.00 holds/);
  expect(stdout).toMatch(/\$0\.\d+ saved against list prices/);
  expect(stdout).toMatch(/[89]\d% of them read from cache/);
});
