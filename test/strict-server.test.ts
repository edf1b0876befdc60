import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { startServer } from './support/server/index.js';

const MINUTE = 60_000;
const HAIKU = 'claude-haiku-5-5';

const text = (value, ttl?) => ({
  type: 'text',
  text: value,
  ...(ttl && { cache_control: { type: 'ephemeral', ttl } }),
});
const sized = (tokens, ttl?) => text('four'.repeat(tokens), ttl);
const user = (...content) => ({ role: 'user', content });
const assistant = (...content) => ({ role: 'assistant', content });
const call = (id?, input: unknown = { n: 1 }) => ({ type: 'tool_use', id, name: 'post', input });
const result = (id) => ({ type: 'tool_result', tool_use_id: id, content: 'done' });
const tool = (schema = {}, rest = {}) => ({ name: 'post', input_schema: { type: 'object', ...schema }, ...rest });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hi = user(text('hi'));
const params = (rest = {}) => ({ model: HAIKU, max_tokens: 100, messages: [hi], ...rest });

let server;
let anthropic;
let openai;

beforeEach(async () => {
  server = await startServer({ model: () => ({ content: [sized(10)] }) });
  anthropic = new Anthropic({ apiKey: 'dummy-key', authToken: null, baseURL: server.url, maxRetries: 0 });
  openai = new OpenAI({ apiKey: 'dummy-key', baseURL: `${server.url}/v1`, maxRetries: 0 });
});
afterEach(() => server.close());

const send = (rest?) => anthropic.messages.create(params(rest));
const chat = (rest?) => openai.chat.completions.create(params({ model: 'local', ...rest }));
const replyWith = (...content) => Object.assign(server.options, { model: () => ({ content }) });
const microUsd = (usd) => Math.round(usd * 1e9) / 1e3;

/** Tokens read, written for an hour, written for five minutes, and not cached. */
async function split(rest) {
  const { usage } = await send(rest);
  const { ephemeral_1h_input_tokens, ephemeral_5m_input_tokens } = usage.cache_creation;
  return [usage.cache_read_input_tokens, ephemeral_1h_input_tokens, ephemeral_5m_input_tokens, usage.input_tokens];
}

async function expectRefusal(request, message, status = 400) {
  await expect(request).rejects.toMatchObject({ status });
  expect(server.refusals.at(-1)).toContain(message);
}

describe('message validation', () => {
  const history = (...messages) => ({ messages: [hi, ...messages] });
  const markedThinking = { type: 'thinking', thinking: '', signature: 's', cache_control: { type: 'ephemeral' } };

  it.each([
    ['temperature', { temperature: 1 }],
    ['top_p', { top_p: 1 }],
    ['top_k', { top_k: 1 }],
    ['seed', { seed: 1 }],
    ['"enabled" is not supported', { thinking: { type: 'enabled', budget_tokens: 1024 } }],
    ['"disabled" is not supported on', { model: 'claude-sonnet-5-5', thinking: { type: 'disabled' } }],
    ['"adaptive" is not supported', { model: 'claude-haiku-4-5', thinking: { type: 'adaptive' } }],
    ['with effort "max"', { thinking: { type: 'disabled' }, output_config: { effort: 'max' } }],
    ['effort: not supported', { model: 'claude-haiku-4-5', output_config: { effort: 'low' } }],
    ['forced tool use', { model: 'claude-opus-5-5', tools: [tool()], tool_choice: { type: 'any' } }],
    ['prefill', history(assistant(text('So')))],
    ['Found 5', { system: times(4, () => sized(1, '5m')), cache_control: { type: 'ephemeral' } }],
    ['must not come after', { system: [sized(1, '5m'), sized(1, '1h')] }],
    ['cache_control: Extra inputs', history(assistant(markedThinking), hi)],
    ['non-whitespace', { system: ' \n' }],
    ['non-whitespace', history(user(text('', '5m')))],
    ['non-empty content', history(assistant(), hi)],
    ['lone surrogate', { system: '😀'.slice(0, 1) }],
    ['tools.0.name', { tools: [tool({}, { name: 'feed.read' })] }],
    ['$ref', { tools: [tool({ properties: { list: { items: { $ref: '#' } } } })] }],
    ['additionalProperties', { tools: [tool({}, { strict: true })] }],
    [
      'minimum',
      { tools: [tool({ additionalProperties: false, properties: { n: { minimum: 1 } } }, { strict: true })] },
    ],
    ['must be unique', history(assistant(call('a'), call('a')), user(result('a')))],
    ['should be an object', history(assistant(call('a', [])), user(result('a')))],
    ['without tool_result', history(assistant(call('a'), call('b')), user(result('a')))],
    ['without tool_result', history(assistant(call('a')), user(text('first'), result('a')))],
    ['unexpected tool_use_id', history(user(result('a')))],
  ])('refuses with "%s"', async (message, rest) => {
    await expectRefusal(send(rest), message);
    expect(server.requests).toEqual([]);
  });

  it.each([
    { thinking: { type: 'disabled' }, output_config: { effort: 'high' }, system: '😀 \\ud83d' },
    { model: 'claude-sonnet-5-5', thinking: { type: 'between_tools' } },
    { model: 'claude-haiku-4-5-20251001', ...history(assistant(text('So'))) },
    { tools: [tool(), { type: 'web_search_20250305', name: 'web_search' }], tool_choice: { type: 'any' } },
    history(assistant(call('a'), call('b')), user(result('b')), user(result('a'), text('next'))),
  ])('accepts valid request %#', (rest) => send(rest));

  it('answers an unknown model with 404, and a wrong key with a 401 that echoes it', async () => {
    await expectRefusal(send({ model: 'claude-haiku-9' }), 'claude-haiku-9', 404);
    server.options.key = 'another';
    for (const request of [send, chat]) await expect(request()).rejects.toThrow(/^401.*dummy-key/);
  });

  it('binds a thinking block to everything before it, except cache marks', async () => {
    replyWith(call());
    const [thought1, call1] = (await send()).content;
    const first = [assistant(thought1, call1), user(result(call1.id))];
    const [thought2, call2] = (await send(history(...first))).content;
    const second = [assistant(thought2, call2), user(result(call2.id))];
    await send({ messages: [user(text('hi', '5m')), ...first, ...second] });
    await send({ system: 'New', ...history(assistant(call1), first[1], assistant(call2), second[1]) });
    for (const edit of [
      { system: 'New', ...history(...first) },
      { tools: [tool()], ...history(...first) },
      { messages: [user(text('ho')), ...first] },
      history(assistant({ ...thought1, thinking: 'Hm' }, call1), first[1]),
      history(assistant(call1, thought1), first[1]),
      history(assistant(call1), first[1], ...second),
      history(...first, assistant(call2), second[1]),
    ]) {
      await expectRefusal(send(edit), 'thinking block');
    }
  });
});

describe('caching and billing', () => {
  const shared = { system: [sized(1000, '5m')] };

  // In millionths of a dollar: the prefix, one token after it and ten of output.
  it.each([
    [HAIKU, 1000, '5m', 125 + 0.1 + 5, 10 + 0.1 + 5],
    [HAIKU, 511, '5m', 51.2 + 5, 51.2 + 5],
    [HAIKU, 99_999, '1h', 19_999.8 + 0.1 + 5, 999.99 + 0.1 + 5],
    [HAIKU, 100_000, '5m', 62_500 + 0.5 + 25, 5000 + 0.5 + 25],
    ['claude-haiku-4-5', 4095, '5m', 4096 + 50, 4096 + 50],
    ['claude-haiku-4-5', 4096, '5m', 5120 + 1 + 50, 409.6 + 1 + 50],
    ['claude-sonnet-5-5', 1000, '1h', 4000 + 2 + 100, 100 + 2 + 100],
    ['claude-opus-5-5', 1000, '5m', 5000 + 4 + 200, 200 + 4 + 200],
  ])('prices %s with a prefix of %i tokens kept for %s', async (model, tokens, ttl, cold, warm) => {
    for (const expected of [cold, warm]) {
      await send({ model, system: [sized(tokens, ttl)] });
      expect(microUsd(server.requests.at(-1).usd)).toBeCloseTo(expected, 3);
    }
  });

  it('renews an entry on each read and lets it lapse after its lifetime', async () => {
    const both = { system: [sized(600, '1h'), sized(400, '5m')] };
    for (const [minutes, expected] of [
      [0, [0, 600, 400, 1]],
      [4, [1000, 0, 0, 1]],
      [4, [1000, 0, 0, 1]],
      [59, [600, 0, 400, 1]],
      [61, [0, 600, 400, 1]],
    ] as const) {
      server.advance(minutes * MINUTE);
      expect(await split(both)).toEqual(expected);
    }
  });

  const calls = times(30, (index) => call(`c${index}`));
  const parallel = [assistant(...calls), user(...calls.map(({ id }) => result(id)), sized(1, '5m'))];
  const later = (blocks) => ({ messages: [user(sized(600), ...times(blocks - 1, () => sized(1)), sized(1, '5m'))] });

  it.each([
    ['19 blocks later', later(19), 1600],
    ['20 blocks later', later(20), 1000],
    ['after 30 parallel calls', { messages: [user(sized(600)), ...parallel] }, 1600],
    ['where no breakpoint was', { system: [sized(700, '5m')] }, 0],
    ['with another effort', { output_config: { effort: 'low' } }, 1000],
    ['with other tools', { tools: [tool()] }, 0],
    ['with another model', { model: 'claude-opus-5-5' }, 0],
  ])('reads the right prefix %s', async (_, change, read) => {
    const first = { system: [sized(700), sized(300, '5m')], messages: [user(sized(600, '5m'))] };
    await send(first);
    expect((await split({ ...first, ...change }))[0]).toBe(read);
  });

  it('charges each of two overlapping requests for the write', async () => {
    let waiting = 0;
    const bothArrived = new Promise<void>((resolve) => {
      server.options.model = async () => {
        if (++waiting === 2) resolve();
        await bothArrived;
        return { content: [] };
      };
    });
    expect(await Promise.all([split(shared), split(shared)])).toEqual(times(2, () => [0, 0, 1000, 1]));
    expect(server.attempts.map(({ inFlight }) => inFlight)).toEqual([1, 2]);
  });

  it('pre-warms with max_tokens 0, and caches nothing once switched off', async () => {
    expect(await send({ ...shared, max_tokens: 0 })).toMatchObject({ content: [], stop_reason: 'max_tokens' });
    expect(await split(shared)).toEqual([1000, 0, 0, 1]);
    server.options.cache = false;
    expect(await split(shared)).toEqual([0, 0, 0, 1001]);
  });

  it('cuts a reply at max_tokens', async () => {
    replyWith(text('a😀😀'));
    const content = [{ type: 'thinking' }, { text: 'a😀' }];
    const usage = { output_tokens: 2 };
    expect(await send({ max_tokens: 2 })).toMatchObject({ content, usage, stop_reason: 'max_tokens' });
    replyWith(call());
    const [{ message, finish_reason }] = (await chat({ max_tokens: undefined, max_completion_tokens: 2 })).choices;
    expect([message.tool_calls[0].function.arguments, finish_reason]).toEqual(['{"n"', 'length']);
  });
});

describe('batches', () => {
  const item = (custom_id, rest?) => ({ custom_id, params: params(rest) });
  const create = (...requests) => anthropic.messages.batches.create({ requests });

  it.each([[['a:1']], [['a'.repeat(65)]], [['a', 'a']]])('refuses the custom ids %j', (ids) =>
    expectRefusal(create(...ids.map((id) => item(id))), 'custom_id'),
  );

  it('bills successes at half price, reading earlier entries but not each other', async () => {
    await send({ system: [sized(1000, '5m')] });
    const faults = { late: 'expired', busy: { type: 'overloaded_error', message: 'Overloaded' } };
    Object.assign(server.options, { batchPolls: 2, batchItem: ({ customId }) => faults[customId] });
    const system = [sized(1000, '5m'), sized(200, '5m')];
    const items = [item('a', { system }), item('b', { system }), item('bad', { max_tokens: 0 })];
    const { id } = await create(...items, item('late'), item('busy'));
    expect((await anthropic.messages.batches.retrieve(id)).request_counts).toMatchObject({ processing: 5, errored: 0 });

    const outcomes = [];
    for await (const { custom_id, result } of await anthropic.messages.batches.results(id)) {
      outcomes.push(`${custom_id} ${result.error?.error.type ?? result.type}`);
    }
    const inOrder = [
      'a succeeded',
      'b succeeded',
      'bad invalid_request_error',
      'late expired',
      'busy overloaded_error',
    ];
    expect(outcomes).not.toEqual(inOrder);
    expect(outcomes.toSorted()).toEqual(inOrder.toSorted());
    // Each success is half of 10 read + 25 written + 0.1 input + 5 output.
    expect(server.requests.map(({ usd }) => microUsd(usd))).toEqual([130.1, 20.05, 20.05]);
    const { usd, inputUsd, uncachedInputUsd } = server.bill;
    expect([usd, inputUsd, uncachedInputUsd].map(microUsd)).toEqual([170.2, 160.2, 340.3]);
  });

  it('lists a batch whose creation seemed to fail, newest first', async () => {
    await create(item('a'));
    server.options.fault = ({ method }) => (method === 'POST' ? 'error-after' : undefined);
    await expect(create(item('b'))).rejects.toMatchObject({ status: 500 });
    const listed = [];
    for await (const { id } of anthropic.messages.batches.list({ limit: 1 })) listed.push(id);
    expect(listed).toEqual([server.batches[1].id, server.batches[0].id]);
  });
});

describe('faults', () => {
  it.each([
    [{ status: 429, code: 'ramp' }, { type: 'rate_limit_error', errorCode: 'ramp' }, 429, 0],
    [{ status: 502, body: '<html>' }, { status: 502 }, 502, 0],
    ['drop', { status: undefined }, 0, 0],
    ['drop-after', { status: undefined }, 0, 1],
    ['error-after', { status: 500 }, 500, 1],
  ])('injects %j', async (fault, error, status, billed) => {
    Object.assign(server.options, { fault: () => fault, latency: () => 1 });
    await expect(send()).rejects.toMatchObject(error);
    expect(server.attempts).toMatchObject([{ method: 'POST', path: '/v1/messages', status }]);
    expect([server.requests.length, server.refusals]).toEqual([billed, []]);
  });
});

describe('chat completions', () => {
  const asks = (json) => ({
    role: 'assistant',
    tool_calls: [{ id: 'a', type: 'function', function: { name: 'post', arguments: json } }],
  });
  const answers = (id) => ({ role: 'tool', tool_call_id: id, content: 'done' });

  it.each([
    ['session_id', { session_id: 's' }],
    ['cache_control', { messages: [user(sized(1, '5m'))] }],
    ['Found 5', { model: 'a/b', messages: times(5, () => user(sized(1, '5m'))) }],
    ['role', { messages: [{ role: 'model', content: 'hi' }] }],
    ['valid JSON', { messages: [hi, asks('{"n"'), answers('a')] }],
    ['unexpected tool_call_id', { messages: [hi, asks('{}'), answers('b')] }],
    ['did not have response', { messages: [hi, asks('{}'), hi] }],
  ])('refuses with "%s"', (message, rest) => expectRefusal(chat(rest), message));

  it('counts cached tokens inside prompt_tokens', async () => {
    await chat({ model: 'a/b', messages: [user(sized(1000), text('one'))] });
    const { usage } = await chat({ model: 'a/b', session_id: 's', messages: [user(sized(1000, '5m'), text('two'))] });
    expect(usage).toMatchObject({ prompt_tokens: 1001, prompt_tokens_details: { cached_tokens: 1000 } });
    expect([server.requests[0].usd, usage.cost].map(microUsd)).toEqual([250.25 + 20, 25 + 0.25 + 20]);
  });

  it('wants reasoning_details back unchanged on OpenRouter', async () => {
    replyWith(call());
    const { message } = (await chat({ model: 'a/b' })).choices[0];
    const replay = (change) =>
      chat({ model: 'a/b', messages: [hi, { ...message, ...change }, answers(message.tool_calls[0].id)] });
    await replay({});
    for (const reasoning_details of [undefined, [{ ...message.reasoning_details[0], data: 'x' }]]) {
      await expectRefusal(replay({ reasoning_details }), 'reasoning_details');
    }
  });

  it('as Ollama, drops the oldest messages in silence, and counts what is left', async () => {
    const messages = [
      { role: 'system', content: [sized(3000)] },
      user(sized(1000)),
      assistant(sized(90)),
      user(sized(10)),
    ];
    const counted = async (options) => {
      Object.assign(server.options, options);
      return (await chat({ messages })).usage.prompt_tokens;
    };
    expect(await counted({ dialects: ['ollama'] })).toBe(3100);
    expect(await counted({ contextTokens: 100 })).toBe(3010);
    expect(await counted({ dialects: [] })).toBe(4100);
  });

  it('as a server with no parsers, leaves calls and thinking in the text', async () => {
    replyWith(call());
    server.options.dialects = ['calls-as-text', 'inline-thinking'];
    const [{ message, finish_reason }] = (await chat({})).choices;
    expect(message.content).toMatch(/^<think>.+<\/think>\n<tool_call>\n\{"name":"post",.+<\/tool_call>$/s);
    expect([message.tool_calls, finish_reason]).toEqual([undefined, 'stop']);
  });

  it('as a model that overthinks, writes only when tokens are left', async () => {
    replyWith(call());
    Object.assign(server.options, { dialects: ['overthinking'], thinkingTokens: 500 });
    expect(await chat({ max_tokens: 400 })).toMatchObject({
      choices: [{ finish_reason: 'length', message: { content: null } }],
      usage: { completion_tokens: 400 },
    });
    expect((await chat({ max_tokens: 600 })).choices[0].finish_reason).toBe('tool_calls');
  });

  it('shows the model the same turns as the Messages API does', async () => {
    const seen = [];
    server.options.model = ({ turns }) => {
      seen.push(turns);
      return { content: [], stop_reason: 'refusal' };
    };
    await send({ system: 'Be', messages: [hi, hi, assistant(call('a')), user(result('a')), hi] });
    const messages = [{ role: 'system', content: 'Be' }, hi, hi, asks('{"n":1}'), answers('a'), hi];
    expect((await chat({ messages })).choices[0].finish_reason).toBe('content_filter');
    const turns = [
      { role: 'user', text: 'hi\nhi', results: [], calls: [] },
      { role: 'assistant', text: '', results: [], calls: [{ name: 'post', input: { n: 1 } }] },
      { role: 'user', text: 'hi', results: [{ text: 'done', isError: false }], calls: [] },
    ];
    expect(seen).toEqual([turns, turns]);
  });
});
