import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hashOf, prefixOf } from '../runtime/model/request.js';
import { ReplState } from '../sim/step/repl-state.js';
import { ask, experiment, replay, resume } from '../study/index.js';
import { folder, records, run } from './support/runs.js';
import { contentsOf, copyOf, manifestOf, mockModel, rewriteLines, SMALL } from './support/saved.js';
import { crowd, onRequests, serve, withUsage } from './support/scripted.js';
import { watchingWrites } from './support/writes.js';

const OPEN = 'openai/some-model';
const FREE = { input: 0, output: 0 };
const BRIEF = { rounds: 1, closing: false };
const charging = (cost) => withUsage((usage) => ({ ...usage, cost }));

function noticed() {
  const notices = [];
  return { notices, onNotice: (message) => notices.push(message) };
}

describe('what a server reports binds the budget', () => {
  test.each([FREE, { input: 0.001, output: 0.001 }])('whatever a price of %j says, across resumes', async (price) => {
    const { server, options } = await serve({ tamper: charging(0.5) });
    const given = { ...options, model: OPEN, prices: { [OPEN]: price }, budget: 2 };
    const paused = await run(crowd(30, BRIEF), given);
    expect(await resume(paused.dir, given)).toMatchObject({
      pause: { kind: 'budget' },
      costUsd: server.requests.length / 2,
    });
    expect(server.requests.length).toBeLessThanOrEqual(4);
  });

  test('and the default one, on a model with no price', async () => {
    const { server, options } = await serve({ tamper: charging(0.2) });
    const given = { ...options, model: 'openrouter/some/model' };
    const paused = await run(crowd(30, BRIEF), given);
    expect([paused.pause.kind, server.requests.length * 0.2 <= 5]).toEqual(['budget', true]);
    expect((await resume(paused.dir, { ...given, budget: 10 })).status).toBe('done');
  });

  test("and so does what a plugin's model reports", async () => {
    const { requests, options } = mockModel();
    const complete = async (request) => ({ ...(await options.models.mock.complete(request)), usd: 0.5 });
    const { pause } = await run(crowd(30, BRIEF), {
      model: 'm',
      models: { m: { complete } },
      prices: { m: FREE },
      budget: 2,
    });
    expect([pause.kind, requests.length <= 4]).toEqual(['budget', true]);
  });
});

test('with no price and no reported cost, calls are capped, across resumes', async () => {
  const { server, options } = await serve();
  const { notices, onNotice } = noticed();
  const given = { ...options, model: OPEN, onNotice };
  const paused = await run(crowd(12, BRIEF), { ...given, maxCalls: 5 });
  await resume(paused.dir, { ...given, maxCalls: 7 });
  expect([paused.pause.kind, paused.unpricedCalls, server.requests.length]).toEqual(['calls', 5, 7]);
  expect((await resume(paused.dir, given)).status).toBe('done');
  expect(notices.at(-1)).toContain('pauses after 1,000 calls');
});

test.each([
  [OPEN, 'http://127.0.0.1:1/v1', true],
  [OPEN, 'https://models.example/v1', false],
  ['openrouter/some/model', 'http://127.0.0.1:1/v1', false],
])('for %s at %s, zeros are suggested: %s', async (model, baseUrl, isSuggested) => {
  const { notices, onNotice } = noticed();
  await run(crowd(1, { ticks: 0 }), {
    model,
    baseUrl,
    apiKeys: { openai: 'dummy-key', openrouter: 'dummy-key' },
    onNotice,
  });
  expect(notices.join()).toContain('has no known price');
  expect(/\b0 and 0\b|input: 0/.test(notices.join())).toBe(isSuggested);
});

describe('a call of unknown cost keeps its hold', () => {
  const counts = (input_tokens, output_tokens) => withUsage(() => ({ input_tokens, output_tokens }));
  test.each([
    ['0 and 0', counts(0, 0), false],
    ['1 and 1', counts(1, 1), false],
    ['1e308', counts(1e308, 1e308), false],
    ['0 and 0 in a batch', counts(0, 0), true],
    ['none in a batch', withUsage(() => undefined), true],
    ['a reply labelled text/plain', () => ({ type: 'text/plain' }), false, 'outage'],
  ])('with a usage of %s', async (_, tamper, batch, kind = 'budget') => {
    const { server, options } = await serve({ tamper });
    const summary = await run(crowd(40), { ...options, budget: 0.015, batch });
    expect(summary).toMatchObject({ pause: { kind }, costUsd: 0 });
    expect(summary.unconfirmedUsd).toBeGreaterThanOrEqual(server.bill.usd);
    expect([server.bill.usd > 0, server.bill.usd <= 0.015]).toEqual([true, true]);
    expect((await replay(summary.dir)).mismatch).toBeUndefined();
  });
});

test("a batch's results that end early are fetched again, and nothing is bought twice", async () => {
  const second = onRequests([2], true, (path) => path.endsWith('/results'));
  const tamper = (path, text) => second(path) && { text: text.slice(0, text.indexOf('\n') + 1) };
  const { server, options } = await serve({ tamper });
  const summary = await run(crowd(6, BRIEF), { ...options, batch: true });
  expect([summary.status, server.requests.length, summary.unconfirmedUsd]).toEqual(['done', 6, 0]);
});

test.each(['tape.ndjson', 'ledger.ndjson'])('a paused run whose %s was cut is refused', async (file) => {
  const { requests, options } = mockModel();
  const { dir } = await run(SMALL, { ...options, budget: 0.07 });
  const sent = requests.length;
  rewriteLines(dir, file, (lines) => lines.slice(0, 1));
  await expect(resume(dir, options)).rejects.toThrow(`${file}: it had`);
  expect(requests).toHaveLength(sent);
});

test('so is a run of format 1, by its cost', async () => {
  const dir = copyOf(join(import.meta.dirname, 'fixtures/run-format-1'));
  rewriteLines(dir, 'tape.ndjson', (lines) => lines.slice(0, 5));
  await expect(resume(dir, { ...mockModel().options, ticks: 4 })).rejects.toThrow('replies are missing');
});

test("a resume of one run of an experiment spends the experiment's budget", async () => {
  const { server, options } = await serve();
  const { model: _, ...provider } = options;
  const design = { scenario: crowd(6, { rounds: 1 }), seeds: 2, arms: { a: {}, b: { feed: 'new' } } };
  const out = join(folder(), 'study');
  await experiment(design, { ...options, out, workers: 0, budget: 0.009 });
  const dir = join(out, 'runs/a/seed-1');
  expect(await resume(dir, provider)).toMatchObject({ status: 'paused', pause: { kind: 'budget' } });
  expect(server.bill.usd).toBeLessThanOrEqual(0.009);
  await expect(resume(dir, { ...provider, ticks: 5 })).rejects.toThrow('fork it');
  expect((await resume(dir, { ...provider, budget: 1 })).status).toBe('done');
  const result = await experiment(design, { ...options, out, workers: 0 });
  expect(result.costUsd).toBeCloseTo(server.bill.usd, 9);
  expect(server.requests).toHaveLength(result.runs.reduce((sum, { modelCalls }) => sum + modelCalls, 0));
});

test('a question that is interrupted in its batch is collected when it is asked again', async () => {
  vi.stubEnv('XDG_CACHE_HOME', folder());
  onTestFinished(() => vi.unstubAllEnvs());
  const { server, options } = await serve({ batchPolls: 2 });
  const { model: _, ...provider } = options;
  const { dir } = await run(crowd(1, { ticks: 0 }), options);
  const [{ agent }, before] = [records(dir).find(({ type }) => type === 'joined'), contentsOf(dir)];
  const stop = new AbortController();
  server.options.fault = ({ method }) => void (method === 'GET' && stop.abort());
  await expect(ask(dir, 'Why?', { ...provider, agent, batch: true, signal: stop.signal })).rejects.toThrow(
    'Ask the same again',
  );
  const { answer, costUsd } = await ask(dir, 'Why?', { ...provider, agent });
  expect([typeof answer, server.requests.length, contentsOf(dir)]).toEqual(['string', 1, before]);
  expect(costUsd).toBeCloseTo(server.bill.usd, 9);
  expect(contentsOf(process.env.XDG_CACHE_HOME)).toEqual({});
});

test.each(['saves', 'goes on'])(
  "when the REPL's disk fills, it pauses, and then %s with every paid reply",
  async (then) => {
    const { requests, options } = mockModel();
    const clean = await run(SMALL, mockModel().options);
    const repl = await ReplState.open(SMALL, options);
    onTestFinished(() => repl.close());
    const toEnd = async () => {
      while (await repl.stepper.next());
    };
    const fill = () => {
      if (requests.length >= 9) throw Object.assign(new Error('No space'), { code: 'ENOSPC' });
    };
    await expect(watchingWrites(fill, toEnd)).rejects.toMatchObject({ name: 'Pause', kind: 'disk' });
    if (then === 'goes on') await toEnd();
    const saved = await repl.save(join(folder(), 'saved'));
    expect((await resume(saved.dir, options)).digest).toBe(clean.digest);
    expect(requests).toHaveLength(clean.modelCalls);
  },
);

test.each([
  ['is silent', { latency: () => 1e9 }],
  ['drips', { dripMs: 500 }],
])('a server that %s is mentioned, and given up at the time limit', async (_, trouble) => {
  const { options } = await serve(trouble);
  const { notices, onNotice } = noticed();
  const { pause, dir, unconfirmedUsd } = await run(crowd(1), { ...options, timeout: 1.3, patience: 0, onNotice });
  expect(pause).toEqual({ kind: 'outage', message: expect.stringContaining('time limit of 1.3 s') });
  expect([notices.at(-1), unconfirmedUsd > 0]).toEqual([expect.stringContaining('has not answered for'), true]);
  expect(readFileSync(join(dir, 'run.json'), 'utf8')).not.toContain('127.0.0.1');
});

test("a TypeError in a plugin's model pauses at once, with a stack that the folder does not keep", async () => {
  const complete = vi.fn(async (request) => request.nothing.here);
  const { pause, dir } = await run(crowd(1), { model: 'm', models: { m: { complete } } });
  expect(pause.message).toMatch(/TypeError.*\n +at .*money\.test\.ts/s);
  expect([complete.mock.calls.length, manifestOf(dir).pause.message.includes('money.test')]).toEqual([1, false]);
});

test("every setting that can change a reply is in the tape's key", () => {
  const request = (settings, more = {}) => ({
    settings: { model: 'm', maxTokens: 1, ...settings },
    prefix: prefixOf([], ''),
    turns: [],
    ...more,
  });
  const changes = [
    {},
    { model: 'n' },
    { maxTokens: 2 },
    { thinking: 'disabled' },
    { effort: 'low' },
    { temperature: 1 },
    { webSearch: true },
    { calling: 'json' },
  ];
  const hashes = [...changes.map((settings) => hashOf(request(settings))), hashOf(request({}, { schema: {} }))];
  expect(new Set(hashes).size).toBe(hashes.length);
});
