import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimate, resume } from '../study/index.js';
import { folder, run, stoa } from './support/runs.js';
import { crowd, forumModel, HAIKU, onRequests, serve } from './support/scripted.js';

const SMALL = ['--agents', '2', '--ticks', '1', '--activity', '1'];

describe('a budget', () => {
  // Output dwarfs input, and every reply is as long as it may be and made in the US, so a call costs its worst case.
  const dear = { [HAIKU]: { input: 0, output: 0.5 } };
  const endless = () => ({ content: [{ type: 'text', text: 'word '.repeat(1000) }] });
  const outputUsd = ({ bill }) => bill.usd - bill.inputUsd;

  test.each([
    { name: 'at concurrency 32', given: {} },
    { name: 'in batches', given: { batch: true } },
    { name: 'when billed replies are lost', given: {}, fault: 'drop-after' },
  ])('is used up but never passed $name, nor after a resume', async ({ given, fault }) => {
    const { server, options } = await serve({ model: endless, usOnly: true, fault: onRequests([2, 3, 4], fault) });
    const call = (1000 * 0.5 * 1.1 * (given.batch ? 0.5 : 1)) / 1e6;
    const settings = { ...options, ...given, prices: dear, concurrency: 32 };
    const first = await run(crowd(32, { maxTokens: 1000 }), { ...settings, budget: 10.5 * call });
    expect(first.pause.kind).toBe('budget');
    expect(outputUsd(server)).toBeCloseTo(10 * call, 9);
    expect(first.costUsd + first.unconfirmedUsd).toBeCloseTo(10 * call, 9);

    expect((await resume(first.dir, settings)).pause.kind).toBe('budget');
    expect(outputUsd(server)).toBeCloseTo(10 * call, 9);
    await resume(first.dir, { ...settings, budget: 13.5 * call });
    expect(outputUsd(server)).toBeCloseTo(13 * call, 9);
  });

  test('waits for the calls in flight before it decides to pause', async () => {
    const { server, options } = await serve({ latency: () => 3 });
    const summary = await run(crowd(6, { rounds: 1 }), { ...options, budget: 0.014 });
    expect(summary.status).toBe('done');
    expect(Math.max(...server.attempts.map(({ inFlight }) => inFlight))).toBeLessThan(3);
  });

  test('keeps the worst case held for a reply whose usage is unreadable, and for a gateway timeout', async () => {
    const body = { content: [{ type: 'text', text: 'Done.' }], usage: { input_tokens: 'many', output_tokens: -1 } };
    for (const fault of [{ body }, { status: 504, headers: { 'retry-after': '0' } }]) {
      const { server, options } = await serve({ fault: onRequests([1], fault) });
      const summary = await run(crowd(1, { rounds: 1 }), options);
      expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
      expect(summary.unconfirmedUsd).toBeGreaterThan(0.002);
    }
  });

  test('exits 3 with a command that finishes the run, and nothing is paid twice', async () => {
    const { server, flags, env } = await serve();
    const cwd = folder();
    const paused = await stoa(['run', ...SMALL, '--model', HAIKU, '--budget', '0.0075', ...flags], { env, cwd });
    expect(paused.status).toBe(3);
    expect(paused.stderr).toContain('The budget of $0.0075 cannot cover another call');
    expect(server.bill.usd).toBeGreaterThan(0);
    expect(server.bill.usd).toBeLessThanOrEqual(0.0075);
    const [, ...words] = /stoa resume .*/.exec(paused.stderr)[0].split(' ');
    const { status, json } = await stoa([...words, '--json'], { env, cwd });
    expect(status).toBe(0);
    expect(server.requests).toHaveLength(json.modelCalls);
    expect(json.costUsd).toBeCloseTo(server.bill.usd, 9);
  });
});

describe('prices', () => {
  const model = 'openai/house-model';

  test('a model with none is refused under a budget, before anything is sent or written', async () => {
    const { server, options } = await serve();
    const out = join(folder(), 'run');
    await expect(run(crowd(1), { ...options, model, budget: 1, out })).rejects.toThrow(/no known price.*--prices/);
    expect([server.attempts.length, existsSync(out)]).toEqual([0, false]);
  });

  test('a model with none is never counted as free in silence', async () => {
    const { options } = await serve();
    const notices = [];
    const summary = await run(crowd(1, { rounds: 1 }), { ...options, model, onNotice: (text) => notices.push(text) });
    expect(notices).toEqual([expect.stringContaining('has no known price')]);
    expect(summary.unpricedCalls).toBe(summary.modelCalls);
  });

  test('a file prices a model, and a resume remembers it', async () => {
    const { server, options } = await serve();
    const dir = folder({ 'prices.yaml': `${model}: {input: 0.25, output: 2, cacheRead: 0.025}\n` });
    const paused = await run(crowd(1), { ...options, model, prices: join(dir, 'prices.yaml'), budget: 0 });
    const summary = await resume(paused.dir, { ...options, model, budget: 1 });
    expect(summary.status).toBe('done');
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
  });

  test('a bad file is refused with its line, and a misspelt model is pointed out', async () => {
    const prices = join(folder({ 'p.yaml': `${HAIKU}:\n  input: 1\n  output: -1\n` }), 'p.yaml');
    await expect(estimate({}, { prices })).rejects.toThrow(/p\.yaml:3/);
    const notices = [];
    const given = { 'claude-haiku-5-5': { input: 1, output: 1 } };
    await estimate(crowd(1), { model: HAIKU, prices: given, onNotice: (text) => notices.push(text) });
    expect(notices).toEqual([expect.stringContaining(`Did you mean "${HAIKU}"?`)]);
  });

  test('a prompt past the long-context threshold is charged as the server charges it', async () => {
    const long = { type: 'text', text: 'word '.repeat(90_000) };
    const wordy = (request) => ({
      content: [...(request.turns.length === 1 ? [long] : []), ...forumModel(request).content],
    });
    const { server, options } = await serve({ model: wordy });
    const summary = await run(crowd(1, { rounds: 1, maxTokens: 128_000 }), options);
    expect(summary.tokens.input).toBeGreaterThan(100_000);
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
  });
});

describe('an estimate', () => {
  test.each([
    { model: HAIKU, batch: false },
    { model: HAIKU, batch: true },
    { model: 'anthropic/claude-haiku-4-5', batch: false },
    { model: 'openai/gpt-5-mini', batch: false },
  ])('brackets a run of $model with batch $batch', async ({ model, batch }) => {
    const { options } = await serve({ thinking: model === HAIKU });
    const scenario = { ...crowd(4, { ticks: 2, activity: 0.5 }), seed: 3 };
    const expected = await estimate(scenario, { model });
    const summary = await run(scenario, { ...options, model, batch });
    expect(summary.sessions).toBe(expected.sessions);
    for (const [real, { low, high }] of [
      [summary.modelCalls, expected.modelCalls],
      [summary.tokens.input, expected.inputTokens],
      [summary.tokens.output, expected.outputTokens],
      [summary.costUsd, expected[batch ? 'batch' : 'direct'].costUsd],
    ]) {
      expect(real).toBeGreaterThan(low);
      expect(real).toBeLessThan(high);
    }
  });

  test('counts cohorts on one provider against the same rate limit', async () => {
    const cohorts = [{ generate: 10 }, { generate: 10 }];
    const { direct, modelCalls } = await estimate({ cohorts }, { model: HAIKU, rpm: 1 });
    expect(direct.seconds.likely / 60).toBeCloseTo(modelCalls.likely, 0);
  });

  test('needs no key, sends nothing and writes nothing', async () => {
    const { server, flags } = await serve();
    const cwd = folder();
    const { status, stdout } = await stoa(['estimate', ...SMALL, '--model', HAIKU, ...flags], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(/Cost with --batch +\$/);
    expect([server.attempts, readdirSync(cwd)]).toEqual([[], []]);
  });
});
