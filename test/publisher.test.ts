import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { firstRejection } from '../agents/gates/list.js';
import { chooseTopic, earned } from '../features/publishers/topics.js';
import { Random } from '../runtime/random.js';
import { drafts, fork, replay, resume } from '../study/index.js';
import { folder, records, run, stoa } from './support/runs.js';
import { HAIKU, serve } from './support/scripted.js';
import { writerModel } from './support/writer-model.js';

const brand = (publisher = {}, scenario = {}, cohort = {}) => ({
  ticks: 4,
  cohorts: [
    { kind: 'publisher', model: 'writer', activity: 0, publisher: { schedule: '30 * * * *', ...publisher }, ...cohort },
  ],
  ...scenario,
});
const ofType = (dir, type) => records(dir).filter((event) => event.type === type);

describe('the choice of a topic', () => {
  const topics = [{ name: 'a' }, { name: 'b' }, { name: 'c', weight: 0 }];
  const record = [
    { topic: 'a', engagement: 90 },
    { topic: 'b', engagement: 0 },
    { topic: 'c', engagement: 0 },
  ];
  const drawn = (strategy) =>
    Array.from({ length: 1000 }, (_, turn) => chooseTopic(topics, strategy, turn, record, new Random(turn)).name);

  test('rotates, or leans to what has earned engagement, within bounds', () => {
    expect(drawn('rotate').slice(0, 4)).toEqual(['a', 'b', 'c', 'a']);
    expect(['a', 'b', 'new'].map((topic) => earned(topic, record))).toEqual([2, 0.5, 1]);
    expect(drawn('weighted').filter((name) => name === 'a').length / 1000).toBeCloseTo(0.8, 1);
    expect(drawn('weighted')).not.toContain('c');
    expect(drawn('random')).toContain('c');
  });
});

describe('a publisher', () => {
  test('drafts on its schedule, from four sources', async () => {
    const { models, asked } = writerModel();
    const articles = join(
      folder({ 'a.json': '[{"title":"Otters learn SQL","summary":"In 3 weeks."},{"title":"Fonts"}]' }),
      'a.json',
    );
    const topics = [{ name: 'databases', news: true, keywords: ['SQL'] }];
    const { dir, posts } = await run(brand({ schedule: '0 1,3 * * *', topics, requireApproval: false }, { articles }), {
      models,
    });
    expect(ofType(dir, 'draft').map(({ at, status }) => [new Date(at).getUTCHours(), status])).toEqual([
      [1, 'published'],
      [3, 'published'],
    ]);
    expect(posts).toBe(2);
    expect(asked.findLast((text) => text.startsWith('Write one post'))).toMatch(
      /brand voice:.*not to be echoed:.*Otters learn SQL.*topics have done:/s,
    );
  });

  test('skips a slot after maxRegen + 1 attempts, with the reasons', async () => {
    const { models } = writerModel({ write: () => 'word '.repeat(80) });
    const { dir, rejections } = await run(brand({ maxRegen: 1 }, { ticks: 1 }), { models });
    expect(rejections).toEqual({ 'weighted-length': 2 });
    expect(ofType(dir, 'skipped')).toMatchObject([
      { reasons: [expect.stringContaining('280'), expect.stringContaining('280')] },
    ]);
  });

  test('makes no call that its credits cannot pay', async () => {
    const { models, asked } = writerModel();
    const summary = await run(brand({ credits: 7, tariff: { draft: 2, reflect: 1 } }), { models });
    expect(summary).toMatchObject({ drafts: { pending_approval: 2, skipped: 2 }, failedSessions: 0 });
    expect(asked).toHaveLength(4);
  });

  test('drafts nothing if its cohort may not post', async () => {
    const { models, asked } = writerModel();
    await run(brand({}, { ticks: 1 }, { tools: ['create_comment'] }), { models });
    expect(asked).toEqual([]);
  });

  test('on autopilot, fails a draft that the network refuses', async () => {
    const { models } = writerModel();
    const { dir: first } = await run(brand({}, { ticks: 0 }), { models });
    const interventions = [{ at: 1, suspend: { agent: ofType(first, 'joined')[0].agent, days: 1 } }];
    const { dir } = await run(brand({ requireApproval: false }, { ticks: 2, interventions }), { models });
    expect(ofType(dir, 'draft')).toMatchObject([
      { status: 'published' },
      { status: 'failed', reason: expect.stringContaining('suspended') },
    ]);
  });

  test('takes only the atoms that fit its positioning', async () => {
    const { models, asked } = writerModel();
    const atoms = ['Backups of databases need restore drills', 'My databases of cheese'].map((text) =>
      JSON.stringify({ text, source_ref: 'a:1', ts: null }),
    );
    const dir = folder({
      'b.md': '# b\n\n## Identity\n\nWe sell backups and restore drills.',
      'atoms.ndjson': `${atoms.join('\n')}\n`,
    });
    await run(brand({ topics: ['databases'] }, {}, { souls: join(dir, 'b.md'), atoms: join(dir, 'atoms.ndjson') }), {
      models,
    });
    expect(asked.join()).toContain('need restore drills');
    expect(asked.join()).not.toContain('cheese');
  });

  test("gets news from the provider's search, pays for it, and replays without it", async () => {
    const found = [
      { type: 'text', text: 'Let me look.' },
      { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'otters' } },
      { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] },
      { type: 'text', text: 'Otters adopt SQL\nAll of them.' },
    ];
    const model = ({ body, turns }) => ({
      content: body.tools
        ? found
        : [{ type: 'text', text: turns.at(-1).text.includes('<memory>') ? '<memory>m</memory>' : 'A post.' }],
    });
    const { server, options } = await serve({ model });
    const summary = await run(brand({ topics: [{ name: 'otters', news: 'search' }] }, { ticks: 1 }), {
      ...options,
      model: HAIKU,
    });
    expect(server.refusals).toEqual([]);
    expect(JSON.stringify(server.requests[1].body.messages)).toContain('Headline: \\"Otters adopt SQL\\"');
    expect(server.bill.usd).toBeGreaterThan(0.01);
    expect(summary.costUsd).toBeCloseTo(server.bill.usd, 6);
    expect((await replay(summary.dir)).mismatch).toBeUndefined();
  });
});

describe('the approval queue', () => {
  test('takes approvals, edits, rejections and requests as inputs, and the run replays', async () => {
    const { models } = writerModel();
    const { dir, posts } = await run(brand({ schedule: '0 0-3 * * *' }), { models });
    const [a, b, c, d] = drafts(dir).drafts;
    expect([posts, JSON.parse(readFileSync(join(dir, 'drafts.json'), 'utf8')).pending]).toEqual([0, 4]);
    expect((await stoa(['drafts', dir, '--approve', a.id.slice(0, 6)])).stdout).toContain('stoa resume');
    drafts(dir, { edit: b.id, text: 'A better text.' });
    drafts(dir, { reject: c.id });
    drafts(dir, { request: a.agent, topic: 'tides' });
    expect(() => drafts(dir, { approve: c.id })).toThrow('already rejected');
    expect(() => drafts(dir, { edit: d.id, text: 'word '.repeat(80) })).toThrow('weighted-length gate');

    expect(await resume(dir, { models })).toMatchObject({ status: 'done', ticks: 5, posts: 2 });
    expect(drafts(dir).drafts.map(({ status }) => status)).toEqual([
      'published',
      'published',
      'rejected',
      'pending_approval',
      'pending_approval',
    ]);
    expect(drafts(dir).drafts.at(-1).topic).toBe('tides');
    expect(ofType(dir, 'post').map(({ body }) => body)).toEqual([a.body, 'A better text.']);
    expect((await replay(dir)).mismatch).toBeUndefined();
  });

  test.each([true, false])(
    'a request beside a slot of the same tick gets its own id (approval: %s)',
    async (requireApproval) => {
      const { models } = writerModel();
      const { dir } = await run(brand({ requireApproval }, { ticks: 1 }), { models });
      drafts(dir, { request: drafts(dir).drafts[0].agent });
      await resume(dir, { models });
      expect(new Set(ofType(dir, 'draft').map(({ id }) => id)).size).toBe(3);
    },
  );

  test('refuses a request to a retired account', async () => {
    const { dir } = await run(brand({}, { ticks: 1, interventions: [{ retire: 'residents' }] }, { model: 'offline' }));
    expect(() => drafts(dir, { request: ofType(dir, 'joined')[0].agent })).toThrow('is retired');
  });

  test('whatever the model writes and people decide, nothing refused is published and no draft lacks a status', async () => {
    const text = fc.oneof(
      fc.constantFrom('Same old news.', 'Same old news!', '', 'x '.repeat(200), '语'.repeat(150)),
      fc.lorem({ maxCount: 12 }),
    );
    const property = fc.asyncProperty(
      fc.array(text, { minLength: 1 }),
      fc.boolean(),
      fc.array(fc.boolean()),
      async (texts, requireApproval, approvals) => {
        let count = 0;
        const { models } = writerModel({ write: () => texts[count++ % texts.length] });
        const { dir } = await run(brand({ requireApproval, schedule: '*/30 * * * *' }, { ticks: 3 }), {
          models,
          transcripts: false,
        });
        for (const [index, { id, status }] of drafts(dir).drafts.entries()) {
          if (status === 'pending_approval') drafts(dir, { [(approvals[index] ?? true) ? 'approve' : 'reject']: id });
        }
        const summary = await resume(dir, { models });
        const bodies = ofType(dir, 'post').map(({ body }) => body);
        for (const [index, body] of bodies.entries()) {
          const earlier = bodies.slice(0, index);
          const context = {
            visibleTitles: [],
            earlierPosts: () => earlier,
            hasPublished: (other) => earlier.includes(other),
          };
          expect(
            firstRejection(
              ['exact-duplicate', 'near-duplicate', 'weighted-length'],
              { kind: 'post', title: 't', body },
              context,
            ),
          ).toBeUndefined();
        }
        const { published = 0, pending_approval = 0, rejected = 0, failed = 0, skipped = 0 } = summary.drafts;
        expect(published).toBe(bodies.length);
        expect(published + pending_approval + rejected + failed + skipped).toBe(2 * summary.ticks);
      },
    );
    await fc.assert(property, { numRuns: 20 });
  });
});

test('a mixed run repeats, resumes and forks like any other, and counts rejections by gate', async () => {
  const whole = await run('mixed', { ticks: 8 });
  const { dir } = await run('mixed', { ticks: 5 });
  expect((await resume(dir, { ticks: 8 })).digest).toBe(whole.digest);
  expect((await fork(whole.dir, { at: 3, out: join(folder(), 'fork') })).digest).toBe(whole.digest);
  expect((await replay(dir)).mismatch).toBeUndefined();
  expect(whole.failedSessions).toBe(0);
  expect(Object.keys(whole.rejections).length).toBeGreaterThan(1);
});
