import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PRICE_TABLE } from '../../runtime/model/price-table.js';
import { costOf, worstCaseOf } from '../../runtime/model/prices.js';
import { connect } from '../../runtime/model/providers/connect.js';
import { prefixOf, splitModel } from '../../runtime/model/request.js';
import { replay, resume } from '../../study/index.js';
import { records, run } from '../support/runs.js';
import { crowd, forumModel, HAIKU, KEY, onRequests, serve } from '../support/scripted.js';

const LUNA = 'openai/gpt-6-luna';
const ROUTED = 'openrouter/anthropic/claude-haiku-5.5';
const CLEAN = { status: 'done', failedSessions: 0, unusableReplies: 0 };

/** Two agents, one after the other, so that a refusal which is not remembered shows twice. */
async function runOn(model, given = {}, cohort = {}, more = {}) {
  const { server, options } = await serve(given);
  const all = { ...options, model, concurrency: 1, ...more };
  const summary = await run(crowd(2, { rounds: 2, ...cohort }), all);
  return { server, summary, options: all, bodies: server.requests.map(({ body }) => body) };
}

/** A provider on its own, for settings that it is given by the engine. */
async function providerOn(model, given = {}, timeoutMs?) {
  const { server } = await serve(given);
  const { provider: name } = splitModel(model);
  const provider = await connect(name, name === 'anthropic' ? server.url : `${server.url}/v1`, KEY, timeoutMs);
  return { server, provider };
}

const asking = (model, settings = {}) => ({
  settings: { model, maxTokens: 100, ...settings },
  prefix: prefixOf([], 'Be brief.'),
  turns: [{ role: 'user', content: 'Hello' }],
});
const says = (text) => () => ({ content: [{ type: 'text', text }] });
const pathsOf = ({ attempts }) => [...new Set(attempts.map(({ path }) => path))];
const sum = ({ requests }, of) => requests.reduce((total, { usage }) => total + of(usage), 0);

describe('OpenAI', () => {
  test('runs GPT-5.6 and later on the Responses API, with its cache and at the billed cost', async () => {
    const { server, summary, bodies } = await runOn(LUNA, {}, { effort: 'low' });
    expect(summary).toMatchObject({ ...CLEAN, unpricedCalls: 0, notes: [] });
    expect([pathsOf(server), server.refusals]).toEqual([['/v1/responses'], []]);
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
    expect(bodies.at(-1).input).toContainEqual(expect.objectContaining({ encrypted_content: expect.any(String) }));
    expect(server.requests.slice(1).every(({ usage }) => usage.input_tokens_details.cached_tokens > 1024)).toBe(true);
    expect(await replay(summary.dir)).toMatchObject({ digest: summary.digest, mismatch: undefined });
  });

  test('is given back the phase of what the model said', async () => {
    const model = (request) => ({ content: [{ type: 'text', text: 'First,' }, ...forumModel(request).content] });
    const { bodies } = await runOn(LUNA, { model });
    expect(bodies.at(-1).input).toContainEqual({ role: 'assistant', content: 'First,', phase: 'commentary' });
  });

  test.each([
    ['cut', { dialects: ['overthinking'] }],
    ['refused', { model: () => ({ content: [], stop_reason: 'refusal' }) }],
  ])('tells a response that was %s', async (stop, given) => {
    const { provider } = await providerOn(LUNA, given);
    expect((await provider.complete(asking(LUNA))).reply.stop).toBe(stop);
  });

  test('tries again after a response that failed', async () => {
    const body = { status: 'failed', output: [], error: { code: 'server_error', message: 'Oops' } };
    expect((await runOn(LUNA, { fault: onRequests([1], { body }) })).summary).toMatchObject(CLEAN);
  });

  test.each(['gpt-4.1', 'gpt-5.5', 'o3', 'gpt-35-turbo'])('leaves %s on chat completions', async (id) => {
    const { server, summary, bodies } = await runOn(`openai/${id}`, {}, { rounds: 1 });
    expect([summary.status, pathsOf(server)]).toEqual(['done', ['/v1/chat/completions']]);
    expect(Object.keys(bodies[0])).toEqual(['model', 'max_tokens', 'tools', 'messages']);
  });

  test('moves an earlier model to the Responses API when chat completions refuse its effort', async () => {
    const { server, summary } = await runOn('openai/gpt-5.4', {}, { effort: 'high' });
    expect(summary).toMatchObject(CLEAN);
    expect(server.refusals).toEqual([expect.stringContaining('use /v1/responses')]);
  });

  test('falls back to chat completions behind a proxy that has nothing else', async () => {
    const { server, summary } = await runOn(LUNA, { dialects: ['no-responses'] }, { thinking: 'disabled' });
    expect([summary, server.refusals]).toMatchObject([CLEAN, ['Not Found']]);
  });

  test('names the setting that such a proxy needs', async () => {
    const { options } = await serve({ dialects: ['no-responses'] });
    expect((await run(crowd(3), { ...options, model: LUNA })).pause.message).toContain('set "thinking: disabled"');
  });

  test('goes without breakpoints where they are refused', async () => {
    const refusal = { status: 400, message: "Unknown parameter: 'prompt_cache_options'." };
    const { summary } = await runOn(LUNA, { fault: ({ body }) => (body.prompt_cache_options ? refusal : undefined) });
    expect(summary).toMatchObject(CLEAN);
  });

  test('charges twice for the input of a long prompt, and half as much again for its output', () => {
    expect(costOf({ input: 1e6, output: 1e6 }, PRICE_TABLE[LUNA], false)).toBeCloseTo(0.2 + 0.75, 9);
  });
});

describe('a server that refuses the plain form', () => {
  test.each([
    ['azure', 'my-deployment', 'max_completion_tokens'],
    ['deepseek', 'behind-a-proxy', 'reasoning_content'],
    ['gemini', 'behind-a-proxy', 'thought_signature'],
    ['mistral', 'mistral-small', "after role 'tool'"],
  ])('%s refuses once, and the run takes as many calls as on any other', async (dialect, id, words) => {
    const { server, summary } = await runOn(`openai/${id}`, { dialects: [dialect] });
    const plain = await runOn(`openai/${id}`);
    expect(summary).toMatchObject({ ...CLEAN, modelCalls: plain.summary.modelCalls, unconfirmedUsd: 0 });
    expect(server.refusals).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    ['deepseek', 'deepseek-flash'],
    ['gemini', 'gemini-3.8-flash'],
  ])('%s need not refuse %s', async (dialect, id) => {
    const { server, summary } = await runOn(`openai/${id}`, { dialects: [dialect] });
    expect([summary, server.refusals]).toMatchObject([CLEAN, []]);
  });

  test('is answered for each of the requests that were out together', async () => {
    const { options } = await serve({ dialects: ['mistral', 'deepseek'], latency: () => 10 });
    expect(await run(crowd(4, { rounds: 2 }), { ...options, model: 'openai/any' })).toMatchObject(CLEAN);
  });

  test('gets the thinking from before a pause', async () => {
    const given = { dialects: ['deepseek'], fault: onRequests([3], { status: 402 }) };
    const { summary, options } = await runOn('openai/any', given);
    expect(summary.status).toBe('paused');
    expect(await resume(summary.dir, { ...options, model: undefined })).toMatchObject(CLEAN);
  });

  test("loses the judge's temperature, and never a cohort's", async () => {
    const refusal = { status: 400, message: "Unsupported value: 'temperature' does not support that value." };
    const fault = ({ body }) => ('temperature' in body ? refusal : undefined);
    const { provider } = await providerOn('openai/any', { fault });
    expect((await provider.complete(asking('openai/any', { temperature: 0 }))).reply.stop).toBe('end');
    await expect(provider.complete(asking('openai/any', { temperature: 0.7 }))).rejects.toThrow('temperature');
  });
});

test('a server that does not ask for its thinking back is not sent it', async () => {
  const { summary, bodies } = await runOn('openai/qwen3', { dialects: ['llama.cpp'] });
  expect(summary).toMatchObject(CLEAN);
  expect(JSON.stringify(bodies)).not.toContain('reasoning_content');
});

test.each(['gemini', 'xai'])('the thinking that %s counts only in the total is paid for', async (dialect) => {
  const { server, summary } = await runOn('openai/gpt-5-mini', { dialects: [dialect] });
  expect(summary.tokens.output).toBeGreaterThan(sum(server, (usage) => usage.completion_tokens));
  expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
});

describe('an error', () => {
  test.each(['gemini', 'vllm'])("in %s's shape is given in the server's words", async (dialect) => {
    const fault = () => ({ status: 404, message: 'No model of that name.' });
    const { summary } = await runOn('openai/any', { dialects: [dialect], fault });
    expect(summary.pause.message).toMatch(/It said: 404 No model of that name\.$/);
  });

  const quota = (rest) => ({
    dialects: ['gemini'],
    fault: onRequests([1], { status: 429, message: `You exceeded your current quota. ${rest} Please retry in 0.4s.` }),
  });

  test("for Gemini's quota of a minute is waited out, for as long as it asks", async () => {
    const { server, summary } = await runOn('openai/gemini-3.8-flash', quota('limit: 10.'));
    expect(summary).toMatchObject(CLEAN);
    expect(server.attempts[1].at - server.attempts[0].at).toBeGreaterThanOrEqual(390);
  });

  test.each(['limit: 0.', 'GenerateRequestsPerDayPerProjectPerModel'])('for the quota "%s" pauses', async (rest) => {
    expect((await runOn('openai/gemini-3.8-flash', quota(rest))).summary.pause.kind).toBe('balance');
  });
});

describe('OpenRouter', () => {
  test("with the user's own key costs what the provider behind it bills", async () => {
    const { server, summary } = await runOn(ROUTED, { dialects: ['own-key'] });
    expect(summary.costUsd).toBeGreaterThan(0);
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
  });

  test('is waited for while open requests hold the credit', async () => {
    const metadata = { reason: 'in_flight_budget_exhausted', headers: { 'Retry-After': '0' } };
    const body = { error: { code: 402, message: 'This would exceed your available credits.', metadata } };
    expect((await runOn(ROUTED, { fault: onRequests([1], { status: 402, body }) })).summary).toMatchObject(CLEAN);
  });

  test('gets cache marks for an alias of Claude', async () => {
    const { bodies } = await runOn('openrouter/~anthropic/claude-haiku-latest');
    expect(bodies[0].messages[0].content[0].cache_control).toEqual({ type: 'ephemeral', ttl: '1h' });
  });

  test("passes on a refusal of Mistral's, which is answered", async () => {
    const metadata = { raw: `{"message":"Unexpected role 'user' after role 'tool'"}` };
    const refusal = { status: 400, body: { error: { code: 400, message: 'Provider returned error', metadata } } };
    const fault = ({ body }) => (/tool,user/.test(body.messages.map(({ role }) => role).join()) ? refusal : undefined);
    expect((await runOn('openrouter/mistralai/mistral-small', { fault })).summary).toMatchObject(CLEAN);
  });
});

describe('Anthropic', () => {
  test('is told the workspace by a variable, which a pause names and no file keeps', async () => {
    onTestFinished(vi.unstubAllEnvs);
    const { summary, options } = await runOn(HAIKU, { workspace: 'wrkspc_right' });
    const pause = { kind: 'key', message: expect.stringContaining('Set ANTHROPIC_WORKSPACE_ID') };
    const again = () => resume(summary.dir, { ...options, model: undefined });
    const stored = () =>
      readdirSync(summary.dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
        .join();
    expect(summary.pause).toEqual(pause);
    vi.stubEnv('ANTHROPIC_WORKSPACE_ID', 'wrkspc_wrong');
    expect((await again()).pause).toEqual(pause);
    expect(stored()).not.toContain('wrkspc_');
    vi.stubEnv('ANTHROPIC_WORKSPACE_ID', 'wrkspc_right');
    expect(await again()).toMatchObject(CLEAN);
    expect(stored()).not.toContain('wrkspc_');
  });

  test.each([false, true])('costs a tenth more inside the US (batch: %s)', async (batch) => {
    const { server, summary } = await runOn(HAIKU, { usOnly: true }, {}, { batch });
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 9);
  });

  test('has a worst case that covers a full reply inside the US', () => {
    const usage = { input: 10, output: 100_000, usOnly: true };
    const worst = worstCaseOf(asking(HAIKU, { maxTokens: usage.output }), PRICE_TABLE[HAIKU], false);
    expect(worst).toBeGreaterThanOrEqual(costOf(usage, PRICE_TABLE[HAIKU], false));
  });

  test.each([false, true])('is done when it says nothing after tool results (batch: %s)', async (batch) => {
    const model = (request) => (request.turns.at(-1).text ? forumModel(request) : { content: [] });
    const { summary } = await runOn(HAIKU, { model }, { rounds: 4 }, { batch });
    const replies = records(summary.dir, 'tape.ndjson').map(({ reply }) => reply);
    expect(summary).toMatchObject(CLEAN);
    expect(replies.filter(({ stop }) => stop === 'done')).toEqual(Array(2).fill({ content: [], stop: 'done' }));
  });

  test('is not done when it says nothing to a question', async () => {
    const { provider } = await providerOn(HAIKU, { model: () => ({ content: [] }) });
    expect((await provider.complete(asking(HAIKU))).reply.stop).toBe('end');
  });

  test.each([
    ['claude-haiku-4-5-20251001', 'low', 'Remove "effort"'],
    ['claude-opus-4-5', 'max', 'one of low, medium, high.'],
    ['claude-sonnet-4-6', 'xhigh', 'one of low, medium, high, max.'],
  ])('%s is refused the effort %s at load', async (id, effort, remedy) => {
    await expect(runOn(`anthropic/${id}`, {}, { effort })).rejects.toThrow(remedy);
  });
});

test.each([
  [HAIKU, { temperature: 0 }, 'Remove "temperature"'],
  [HAIKU, { calling: 'json' }, 'Remove "calling: json"'],
  [LUNA, { temperature: 0.7 }, 'Remove "temperature"'],
  [ROUTED, { temperature: 0.7 }, 'Remove "temperature"'],
  ['openai/gpt-6-astra', { thinking: 'disabled' }, 'effort: low'],
  ['openai/qwen3', { temperature: 0.7, calling: 'json' }, undefined],
  ['anthropic/claude-opus-4-6', { effort: 'max' }, undefined],
])('the check of %s with %j says: %s', async (model, settings, remedy) => {
  const { provider } = await providerOn(model);
  expect(provider.check(asking(model, settings).settings)).toEqual(remedy && expect.stringContaining(remedy));
});

test('only a server of unknown make may truncate a prompt', async () => {
  const [local, routed] = [await providerOn('openai/qwen3'), await providerOn(ROUTED)];
  expect([local.provider.mayTruncate, routed.provider.mayTruncate]).toEqual([true, false]);
});

describe('a schema for the reply', () => {
  const object = (properties, required) => ({ type: 'object', properties, required, additionalProperties: false });
  const post = object({ tool: { enum: ['post'] }, flair: { type: 'string', maxLength: 9 } }, ['tool']);
  const schema = object({ calls: { type: 'array', maxItems: 2, items: { anyOf: [post] } } }, ['calls']);

  async function ask(model, text, dialects = []) {
    const script = vi.fn(says(text));
    const { provider } = await providerOn(model, { model: script, dialects });
    const { reply } = await provider.complete({ ...asking(model), schema });
    return { seen: script.mock.lastCall[0].schema, text: reply.content.at(-1).text };
  }

  test('reaches an open model as it is', async () => {
    expect(await ask('openai/qwen3', '{"calls": []}')).toEqual({ seen: schema, text: '{"calls": []}' });
  });

  test.each([[LUNA], ['openai/gpt-4.1'], ['openrouter/openai/gpt-4.1'], ['openai/my-deployment', ['azure']]])(
    'has null for what is left out on %s, and the reply loses it',
    async (model, dialects) => {
      const { seen, text } = await ask(model, '{"calls":[{"tool":"post","flair":null}]}', dialects);
      expect(seen.properties.calls.items.anyOf[0]).toMatchObject({
        required: ['tool', 'flair'],
        properties: { flair: { anyOf: [post.properties.flair, { type: 'null' }] } },
      });
      expect(text).toBe('{"calls":[{"tool":"post"}]}');
    },
  );
});

describe.each([HAIKU, LUNA, 'openai/qwen3'])('a slow server of %s', (model) => {
  test.each([
    ['says nothing', { latency: () => 60_000 }],
    ['drips its body', { dripMs: 20 }],
  ])('that %s is given up at the time limit', async (_, given) => {
    const { provider } = await providerOn(model, given, 200);
    await expect(provider.complete(asking(model))).rejects.toMatchObject({
      fault: 'transient',
      message: 'no reply: the time limit of 0.2 s was reached (--timeout)',
      details: { mayBeBilled: true },
    });
  });
});

test("a slow server is waited for past the limit of Node's own fetch", async () => {
  // A limit of 1 ms stands in for the 300 s. Its timer is coarse, and fires within about a second.
  const before = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(before));
  const { server, options } = await serve({ latency: onRequests([1, 2], 1800) });
  const plain = fetch(server.url).catch((error) => error.cause.code);
  const summary = await run(crowd(1, { rounds: 1 }), { ...options, model: 'openai/qwen3' });
  expect(await plain).toBe('UND_ERR_HEADERS_TIMEOUT');
  expect(summary).toMatchObject({ ...CLEAN, modelCalls: server.attempts.length - 1 });
});
