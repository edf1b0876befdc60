import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { ProviderError, resume } from '../../study/index.js';
import { wallClock } from '../support/clock.js';
import { folder, records, run, stoa } from '../support/runs.js';
import { crowd, HAIKU, KEY, onRequests, serve } from '../support/scripted.js';

const SHORT = crowd(3, { rounds: 1 });
const AT_ONCE = { 'retry-after-ms': '0' };
const QUIET = { reply: { stop: 'end', content: [{ type: 'text', text: '<memory></memory>' }] } };
const gapsOf = (attempts) => attempts.slice(1).map(({ at }, index) => at - attempts[index].at);

function everyFile(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join('\n');
}

test('the digest is the same under any concurrency, latency, failures and batching', async () => {
  const random = seedrandom.alea('weather');
  const faults = [...[429, 500, 529].map((status) => ({ status, headers: AT_ONCE })), 'drop', 'drop-after'];
  const failing = () => {
    let count = 0;
    return () => (++count % 5 === 0 ? faults[(count / 5) % faults.length] : undefined);
  };
  const latency = () => random() * 10;
  const conditions = [
    [{}, { concurrency: 1 }],
    [{ latency }, { concurrency: 32 }],
    [{ latency, fault: failing() }, { concurrency: 32 }],
    [{ fault: failing() }, { batch: true }],
  ];
  const runs = await Promise.all(
    conditions.map(async ([weather, given]) => {
      const { server, options } = await serve(weather);
      const summary = await run(crowd(6, { waves: 2 }), { ...options, ...given });
      expect(summary).toMatchObject({ status: 'done', failedSessions: 0 });
      expect(summary.costUsd + summary.unconfirmedUsd).toBeGreaterThan(server.bill.usd - 1e-9);
      expect(server.refusals).toEqual([]);
      return { ...summary, statuses: new Set(server.attempts.map(({ status }) => status)) };
    }),
  );
  expect(runs[0].comments * runs[0].votes * runs[0].posts).toBeGreaterThan(0);
  expect(runs[2].statuses).toEqual(new Set([200, 429, 500, 529, 0]));
  expect(new Set(runs.map(({ digest }) => digest)).size).toBe(1);
});

describe('a rate limit', () => {
  test.each([
    { name: 'no budget is in the way', budget: 5, concurrency: 1 },
    { name: 'others are waiting for the budget', budget: 0.01, concurrency: 8 },
  ])('holds back every request for as long as it asks when $name', async (limits) => {
    const { server, options } = await serve({
      fault: onRequests([2], { status: 429, headers: { 'retry-after': '0.2' } }),
    });
    const summary = await run(SHORT, { ...options, budget: limits.budget, concurrency: limits.concurrency });
    expect(summary.status).toBe('done');
    expect(gapsOf(server.attempts)[1]).toBeGreaterThanOrEqual(200);
  });

  test('lowers concurrency to what the server takes', async () => {
    const isOver = () => server.attempts.at(-1).inFlight > 3;
    const { server, options } = await serve({
      latency: () => 10,
      fault: () => (isOver() ? { status: 429, headers: AT_ONCE } : undefined),
    });
    const summary = await run(crowd(16, { rounds: 1 }), { ...options, concurrency: 32 });
    const peak = (attempts) => Math.max(...attempts.map(({ inFlight }) => inFlight));
    expect(summary.status).toBe('done');
    expect(peak(server.attempts)).toBeGreaterThan(3);
    expect(peak(server.attempts.slice(-16))).toBeLessThanOrEqual(6);
  });

  test('that lets other calls through is no outage', async () => {
    const advance = wallClock();
    let unlucky;
    let refusals = 0;
    const complete = async (request) => {
      unlucky ??= request.turns[0].content;
      if (request.turns[0].content === unlucky && refusals++ < 2) throw new ProviderError('rate', 'Slow down');
      await setImmediate();
      advance(2);
      return QUIET;
    };
    expect((await run(SHORT, { model: 'mine', models: { mine: { complete } } })).status).toBe('done');
  });

  test('of our own spaces the requests', async () => {
    const starts = [];
    const complete = async () => {
      starts.push({ at: Date.now() });
      return QUIET;
    };
    await run(SHORT, { model: 'mine', models: { mine: { complete } }, rpm: 1200 });
    expect(starts.at(-1).at - starts[0].at).toBeGreaterThanOrEqual(50 * (starts.length - 2));
    expect(starts.length).toBeGreaterThanOrEqual(6);
  });
});

describe('a pause', () => {
  test.each([
    ['balance', { status: 400, message: 'Your credit balance is too low to access the Anthropic API.' }],
    ['balance', { status: 402, message: 'Payment failed' }],
    ['balance', { status: 429, message: 'Monthly cap', code: 'enforced_spend_limit_reached' }],
    ['key', { status: 401, message: 'The key was revoked' }],
    ['model', { status: 404, message: 'No such model' }],
    ['outage', { status: 429, message: 'Come back tomorrow', headers: { 'retry-after': '86400' } }],
  ])('for %s gives the cause of %j, tries no more and loses nothing', async (kind, fault) => {
    const { server, options } = await serve({ fault: onRequests([3], fault) });
    const paused = await run(SHORT, { ...options, concurrency: 1 });
    expect(paused.pause).toEqual({ kind, message: expect.stringContaining(fault.message) });
    expect(server.attempts).toHaveLength(3);
    const summary = await resume(paused.dir, options);
    expect(summary).toMatchObject({ status: 'done', failedSessions: 0, reusedCalls: 2 });
    expect(server.requests).toHaveLength(summary.modelCalls);
  });

  test('comes after a long outage, with the calls in flight on the tape', async () => {
    const { server, options } = await serve({ fault: onRequests([2], { status: 500 }), latency: () => 20 });
    const paused = await run(SHORT, { ...options, patience: 0 });
    expect(paused.pause.kind).toBe('outage');
    expect(records(paused.dir, 'tape.ndjson')).toHaveLength(2);
    expect(paused.costUsd).toBeCloseTo(server.bill.usd, 9);
  });

  test('for a server that is down holds no money and stores no address', async () => {
    const { server, options } = await serve();
    await server.close();
    const paused = await run(SHORT, { ...options, patience: 0.1 });
    expect(paused).toMatchObject({ unconfirmedUsd: 0, pause: { message: expect.stringContaining('ECONNREFUSED') } });
    expect(everyFile(paused.dir)).not.toContain('127.0.0.1');
  });

  test('comes when a model rejects every request, even from one agent a tick', async () => {
    const { options } = await serve({ fault: () => ({ status: 400, message: 'Unknown parameter' }) });
    const { pause } = await run(crowd(8, { ticks: 20, activity: 0.1 }), options);
    expect(pause).toEqual({ kind: 'model', message: expect.stringContaining('Unknown parameter') });
  });
});

test('an error that belongs to one request is taped as its reply, and reported', async () => {
  const { options } = await serve({ fault: onRequests([2], { status: 400, message: 'prompt is too long' }) });
  const summary = await run(SHORT, options);
  expect(summary).toMatchObject({ status: 'done', unusableReplies: 1 });
  expect(summary.notes).toEqual([expect.stringContaining('rejected 1 request. It last said: 400 prompt is too long')]);
  expect(records(summary.dir, 'tape.ndjson').filter(({ reply }) => reply.stop === 'rejected')).toHaveLength(1);
});

describe('a key', () => {
  test.each([HAIKU, 'openai/gpt-5-mini'])('that %s echoes reaches no file or output', async (model) => {
    const fault = onRequests([1], { status: 400, message: `Bad request with ${KEY}` });
    const { flags, env } = await serve({ key: 'another', fault });
    const cwd = folder();
    const args = ['run', '--agents', '2', '--activity', '1', '--model', model, '--json', ...flags];
    const { status, stdout, stderr } = await stoa(args, { env, cwd });
    expect(status).toBe(3);
    expect(stderr).toContain('Invalid API key: [key]');
    expect(stdout + stderr + everyFile(cwd)).not.toContain(KEY);
  });

  test('that is missing, mangled or in the address is refused without being shown', async () => {
    const { server, options } = await serve();
    await expect(run(SHORT, { ...options, apiKeys: {} })).rejects.toThrow('ANTHROPIC_API_KEY is not set');
    for (const given of [
      { apiKeys: { anthropic: 'top secret' } },
      { baseUrl: server.url.replace('//', '//me:secret@') },
    ]) {
      const error = await run(SHORT, { ...options, ...given }).catch((thrown) => thrown);
      expect(error.name).toBe('InputError');
      expect(error.message).not.toContain('secret');
    }
  });
});
