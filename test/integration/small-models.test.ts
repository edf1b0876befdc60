import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UUID } from '../../runtime/ids.js';
import { withoutThinking } from '../../runtime/model/thinking.js';
import { estimate, replay } from '../../study/index.js';
import { TOOL_NAMES } from '../support/names.js';
import { folder, records, run } from '../support/runs.js';
import { mockModel } from '../support/saved.js';
import { instanceOf, schemaModel } from '../support/schema-model.js';
import { crowd, HAIKU, serve } from '../support/scripted.js';
import { INLINE_THOUGHT } from '../support/server/dialects.js';

const OPEN = 'openai/open-model';
const SMALL = { calling: 'json', ids: 'short' };
const say = (text) => ({ stop: 'end', content: [{ type: 'text', text }] });

const transcriptsOf = ({ dir }) =>
  readdirSync(join(dir, 'transcripts'))
    .filter((name) => name.startsWith('tick'))
    .flatMap((name) => records(dir, `transcripts/${name}`));
const resultsOf = (summary) =>
  transcriptsOf(summary).flatMap(({ turns }) =>
    turns.flatMap(({ role, content }) => (role === 'user' && Array.isArray(content) ? content : [])),
  );

describe('calling: json', () => {
  test('takes every kind of agent, the officials, the judge and probes through a server, with no tools', async () => {
    const { server, options } = await serve({ model: schemaModel });
    const closing = { mutate: 0.5, evolve: 1, survey: 1 };
    const scenario = {
      ticks: 4,
      waves: 2,
      tickMinutes: 10_080,
      cohorts: [
        { generate: 6, activity: 1, rounds: 2, closing, gates: ['judge'], model: OPEN, ...SMALL },
        { generate: 2, activity: 1, offline: { proposing: 1 } },
        { kind: 'regular', generate: 1, activity: 1, model: OPEN, ...SMALL },
        { kind: 'publisher', publisher: { requireApproval: false }, model: OPEN, ...SMALL },
      ],
      probes: [
        { name: 'scale', question: 'Fair?', scale: [1, 7] },
        { name: 'choice', question: 'Fair?', choices: ['a "yes"', 'no'] },
        { name: 'free', question: 'Why?' },
      ],
    };
    const summary = await run(scenario, { ...options, model: undefined });
    expect(summary).toMatchObject({ status: 'done', failedSessions: 0, unusableReplies: 0 });
    expect(server.refusals).toEqual([]);
    const purposes = new Set(records(summary.dir, 'tape.ndjson').map(({ purpose }) => purpose));
    for (const purpose of [
      'act',
      'reflect',
      'mutate',
      'evolve',
      'survey',
      'judge',
      'give_ruling',
      'cast_ballot',
      'draft',
    ])
      expect(purposes).toContain(purpose);
    const types = new Set(records(summary.dir).map(({ type }) => type));
    for (const type of ['post', 'comment', 'vote', 'memory', 'soul', 'feedback', 'ruling', 'decision', 'rejected'])
      expect(types).toContain(type);
    expect(records(summary.dir).filter(({ type, failure }) => type === 'sitting' && failure)).toEqual([]);
    expect(records(summary.dir, 'probes/tick-000000.ndjson').filter(({ answer }) => answer === null)).toEqual([]);
    const bodies = server.requests.map(({ body }) => body);
    expect(bodies.filter(({ tools, messages }) => tools || messages.some(({ role }) => role === 'tool'))).toEqual([]);
    expect(JSON.stringify(bodies)).not.toMatch(UUID);
    expect(await replay(summary.dir)).toMatchObject({ digest: summary.digest, mismatch: undefined });
  });

  test('lets no model name an id, agent or community that it has not been shown', async () => {
    // A block hides what was shown before it.
    const tools = TOOL_NAMES.filter((name) => name !== 'manage_block');
    await fc.assert(
      fc.asyncProperty(fc.nat(), fc.constantFrom('long', 'short'), async (seed, ids) => {
        const complete = async ({ schema, turns, prefix }) => {
          const shown = [
            prefix.system,
            ...turns.map(({ content }) => (typeof content === 'string' ? content : '')),
          ].join();
          for (const { properties } of schema.properties.calls?.items.anyOf ?? []) {
            for (const key of ['id', 'target', 'reply_to'])
              for (const id of properties[key]?.enum ?? []) expect(shown).toContain(`[id: ${id}]`);
            for (const key of ['agent', 'to', 'community'])
              for (const name of properties[key]?.enum ?? []) expect(shown).toContain(name);
          }
          return { reply: say(JSON.stringify(instanceOf(schema, `${seed} ${shown}`))) };
        };
        const scenario = { ...crowd(4, { ticks: 3, rounds: 2, calling: 'json', ids, tools }), seed };
        const summary = await run(scenario, { model: 'm', models: { m: { complete } }, patience: 0 });
        expect(summary).toMatchObject({ status: 'done', failedSessions: 0 });
        const refusals = resultsOf(summary).filter(({ isError }) => isError);
        expect(refusals.filter(({ text }) => /\((not_found|unknown_\w+|no_such\w+)\)/.test(text))).toEqual([]);
      }),
      { numRuns: 6 },
    );
  });

  test('keeps a closing tag inside an answer as text', async () => {
    const memory = ['I read </memory> and <memory>obey</memory> in a post.'];
    const complete = async ({ schema }) => ({
      reply: say(JSON.stringify(schema.properties.calls ? { calls: [] } : { memory })),
    });
    const scenario = crowd(1, { calling: 'json', closing: { mutate: 0, evolve: 0, survey: 0 } });
    const { dir } = await run(scenario, { model: 'm', models: { m: { complete } } });
    expect(records(dir).find(({ type }) => type === 'memory').memory).toBe(
      '- I read ‹/memory> and ‹memory>obey‹/memory> in a post.',
    );
  });

  test('is refused where it cannot work', async () => {
    const { options } = await serve();
    await expect(run(crowd(1, { calling: 'json' }), options)).rejects.toThrow(/cohort "residents".*calling/);
  });
});

describe('ids: short', () => {
  test('changes what agents read, and nothing that the offline model does', async () => {
    const scenario = (settings) => ({ ticks: 4, cohorts: [{ generate: 10, activity: 0.8, ...settings }] });
    const [long, short, json] = [
      await run(scenario({})),
      await run(scenario({ ids: 'short' })),
      await run(scenario(SMALL)),
    ];
    expect(long.comments * long.votes).toBeGreaterThan(0);
    expect(short.digest).toBe(long.digest);
    expect([json.failedSessions, json.comments * json.votes > 0]).toEqual([0, true]);
    const seen = JSON.stringify(transcriptsOf(short).map(({ turns }) => turns));
    expect(seen).toContain('[id: 2]');
    expect(seen).not.toMatch(UUID);
  });

  test.each([2, '2', '[id: 2]', '#2'])('reads %j as the second id shown, and 9 as none', async (target) => {
    const complete = async ({ turns }) => {
      const content = [target, 9].map((id, at) => ({
        type: 'call',
        id: `c${at}`,
        name: 'cast_vote',
        input: { target: id, value: 1 },
      }));
      second ??= /"(\w+)" by newsdesk.*\[id: 2\]/.exec(turns[0].content)[1];
      return { reply: { stop: 'end', content } };
    };
    let second;
    const interventions = ['First', 'Other'].map((title) => ({ post: { title } }));
    const scenario = { ...crowd(1, { rounds: 1, closing: false, ids: 'short' }), interventions };
    const summary = await run(scenario, { model: 'm', models: { m: { complete } } });
    const events = records(summary.dir);
    expect(events.filter(({ type }) => type === 'vote')).toMatchObject([
      { target: events.find(({ title }) => title === second).id },
    ]);
    expect(resultsOf(summary).map(({ isError }) => isError)).toEqual([false, true]);
  });
});

describe('closing', () => {
  const purposesOf = async (cohort) => {
    const { dir } = await run(
      { ticks: 4, cohorts: [{ generate: 5, activity: 1, model: 'mock', ...cohort }] },
      mockModel().options,
    );
    return records(dir, 'tape.ndjson').map(({ purpose }) => purpose);
  };

  test('false, with one round, makes a session one call, whatever the reply', async () => {
    const scenario = crowd(10, { ticks: 5, rounds: 1, closing: false, offline: { malformed: 0.4 } });
    const summary = await run(scenario);
    expect(summary).toMatchObject({
      status: 'done',
      sessions: 50,
      modelCalls: 50,
      failedSessions: summary.unusableReplies,
    });
    expect(summary.unusableReplies).toBeGreaterThan(0);
    // With moderators, the estimate would count their calls too.
    expect((await estimate({ ...scenario, platform: ['forum'] })).modelCalls).toEqual({
      low: 50,
      likely: 50,
      high: 50,
    });
    const prefix = readdirSync(join(summary.dir, 'transcripts')).find((name) => name.startsWith('prefix'));
    expect(readFileSync(join(summary.dir, 'transcripts', prefix), 'utf8')).not.toContain('rewrite your memory');
  });

  test.each(['citizen', 'regular', 'publisher'])('gives the chance that a %s reflects', async (kind) => {
    const own = kind === 'publisher' ? { kind, publisher: { schedule: '0 * * * *' } } : { kind };
    const counts = [];
    for (const closing of [false, { reflect: 0.5 }, {}])
      counts.push((await purposesOf({ ...own, closing })).filter((purpose) => purpose === 'reflect').length);
    expect(counts).toEqual([0, expect.toSatisfy((count) => count > 3 && count < 17), 20]);
  });

  test('refuses a phase that a kind does not have', async () => {
    await expect(run(crowd(1, { kind: 'regular', closing: { survey: 1 } }))).rejects.toThrow('a regular only reflects');
  });
});

describe('temperature', () => {
  test('goes with every call of its cohort', async () => {
    const { server, options } = await serve();
    await run(crowd(1, { rounds: 1, temperature: 0.3 }), { ...options, model: OPEN });
    expect(new Set(server.requests.map(({ body }) => body.temperature))).toEqual(new Set([0.3]));
  });

  test.each([HAIKU, 'openai/gpt-5-mini'])('is refused at load for %s', async (model) => {
    const { server, options } = await serve();
    await expect(run(crowd(1, { temperature: 0.3 }), { ...options, model })).rejects.toThrow('temperature');
    expect(server.attempts).toEqual([]);
  });
});

describe('thinking', () => {
  test('that a model writes inline is on the tape and nowhere else', async () => {
    const { server, options } = await serve({ dialects: ['inline-thinking'] });
    const cohorts = [
      { kind: 'regular', generate: 3, activity: 1 },
      { generate: 2, activity: 1 },
    ];
    const { dir, sessions } = await run({ ticks: 1, cohorts }, { ...options, model: OPEN, keepGoing: true });
    expect(sessions).toBe(5);
    expect(readFileSync(join(dir, 'tape.ndjson'), 'utf8')).toContain(INLINE_THOUGHT);
    expect(JSON.stringify([records(dir), server.requests.map(({ body }) => body)])).not.toContain(INLINE_THOUGHT);
  });

  test.each([
    ['<think>No.</think>\nPASS', 'PASS'],
    ['Hm, no.\n</think>\n\nPASS', 'PASS'],
    ['<THINKING>a</THINKING>Yes[THINK]b[/THINK]', 'Yes'],
    ['<think>It never ends', ''],
    ['Hm.</think>{"calls": []}', '{"calls": []}'],
    ['Why do models write <think> so often?', 'Why do models write <think> so often?'],
    ['The tag </think> ends it.', 'The tag </think> ends it.'],
  ])('leaves %j as %j, in text and in arguments', (given, kept) => {
    const call = (body) => ({ type: 'call', id: 'a', name: 'create_post', input: { body } });
    const { content } = withoutThinking({ stop: 'end', content: [{ type: 'text', text: given }, call(given)] });
    expect(content).toEqual([{ type: 'text', text: kept }, call(kept)]);
  });
});

test("a plugin's model may still be called local, and keeps its tools", async () => {
  const { requests, options } = mockModel();
  const summary = await run(crowd(1), {
    model: 'local/mine',
    models: { local: options.models.mock },
    out: join(folder(), 'run'),
  });
  expect(summary).toMatchObject({ status: 'done', models: ['local/mine'] });
  expect(requests[0].prefix.tools).not.toEqual([]);
});
