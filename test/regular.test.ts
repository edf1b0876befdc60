import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { firstRejection } from '../agents/gates/list.js';
import { bareTitle } from '../features/content/titles.js';
import { drawArticle, drawStyle, mentions } from '../features/regulars/plan.js';
import { DAY, MINUTE } from '../runtime/clock.js';
import { Random } from '../runtime/random.js';
import { parseSoul } from '../souls/markdown.js';
import { KINDS } from './support/names.js';
import { records, run } from './support/runs.js';
import { startServer } from './support/server/index.js';
import { unrulyMove, unrulyScript } from './support/unruly-model.js';
import { writerModel } from './support/writer-model.js';

const regulars = (cohort = {}, scenario = {}) => ({
  ticks: 8,
  cohorts: [{ kind: 'regular', generate: 10, activity: 0.8, ...cohort }],
  ...scenario,
});
const ofType = (events, type) => events.filter((event) => event.type === type);

describe('a forum of regulars', () => {
  test('keeps to its routine', async () => {
    const summary = await run(
      regulars({ regular: { reserveDays: 1 } }, { ticks: 14, tickMinutes: 240, messages: 'open' }),
    );
    const events = records(summary.dir);
    expect(summary.failedSessions).toBe(0);
    expect(Object.keys(summary.rejections).length).toBeGreaterThan(1);

    const profiles = ofType(events, 'profile');
    expect(new Set(profiles.map(({ agent }) => agent)).size).toBe(10);
    expect(profiles).toHaveLength(10);
    expect(ofType(events, 'memory')[0].memory).toContain('I worked on my profile');
    for (const { links } of profiles)
      for (const link of links) expect(new URL(link).hostname).toMatch(/example\.(com|org)$/);

    const posts = ofType(events, 'post');
    expect(new Set(posts.map(({ kind }) => kind))).toEqual(new Set([undefined, 'gist', 'project', 'bug']));
    for (const { title } of posts) expect(title).not.toMatch(/^(title|snippet name):|fizzbuzz/i);
    expect(ofType(events, 'message').length).toBeGreaterThan(0);

    const taken = new Map();
    for (const { article, until } of ofType(events, 'reserved')) {
      expect(until - DAY).toBeGreaterThanOrEqual(taken.get(article) ?? 0);
      taken.set(article, until);
    }
    expect(taken.size).toBeLessThan(ofType(events, 'reserved').length);

    const items = new Map(posts.map((post) => [post.id, { ...post, root: post.id }]));
    const joined = new Set(posts.map(({ agent, id }) => `${agent} ${id}`));
    let inSession = new Map();
    for (const event of events) {
      if (event.type === 'commit') inSession = new Map();
      if (event.type !== 'comment') continue;
      const parent = items.get(event.parent);
      items.set(event.id, { ...event, root: parent.root });
      if (joined.has(`${event.agent} ${parent.root}`)) expect(mentions(parent.body, event.agent)).toBe(true);
      joined.add(`${event.agent} ${parent.root}`);
      const earlier = inSession.get(event.agent) ?? [];
      expect(event.at).toBeGreaterThanOrEqual(parent.at);
      expect(event.at % (60 * MINUTE)).toBeGreaterThanOrEqual(MINUTE);
      expect(inSession.set(event.agent, [...earlier, event]).get(event.agent).length).toBeLessThanOrEqual(3);
    }
    expect(items.size).toBeGreaterThan(posts.length + 20);
  });

  test('writes a rejected text once more, with the reason, and then drops it', async () => {
    const { models, asked } = writerModel({ judge: () => 'FAIL: says nothing new' });
    const summary = await run(regulars({ model: 'writer' }, { ticks: 2 }), { models });
    // The judge does not hear projects and bug reports.
    const judged = ofType(records(summary.dir), 'post').filter(({ kind }) => kind !== 'project' && kind !== 'bug');
    expect([judged, summary.comments, summary.failedSessions]).toEqual([[], 0, 0]);
    const retries = asked.filter((text) => text.startsWith('That was rejected.') && text.includes('says nothing new'));
    expect(retries.length).toBeGreaterThan(0);
    expect(summary.rejections.judge).toBe(2 * retries.length);
    expect(summary.modelCalls).toBe(asked.length);
  });

  test('whatever the model writes and the judge says, publishes nothing that a gate or the judge refused', async () => {
    const texts = fc.constantFrom(
      undefined,
      'Too short.',
      `Great point! ${'So true. '.repeat(20)}`,
      'Once more. '.repeat(20),
    );
    const verdicts = fc.constantFrom('PASS', 'FAIL: dull', 'pass', 'PASS, mostly', '');
    const some = (each) => fc.array(each, { minLength: 1, maxLength: 5 });
    let published = 0;
    const property = fc.asyncProperty(some(texts), some(verdicts), fc.nat(), async (written, said, seed) => {
      const passed = [];
      let [writes, hearings] = [0, 0];
      const { models } = writerModel({
        write: (asked) => (/Write (a comment|the post)/.test(asked) ? written[writes++ % written.length] : undefined),
        judge(asked) {
          const verdict = ['PASS', ...said][hearings++ % (said.length + 1)];
          if (verdict === 'PASS') passed.push(asked.split('## Draft')[1].replace(/[|\s]/g, ''));
          return verdict;
        },
      });
      const interventions = [{ every: 1, post: { title: 'A thing to talk about' } }];
      const scenario = regulars({ model: 'writer', generate: 4, activity: 1 }, { seed, ticks: 2, interventions });
      const { dir } = await run(scenario, { models, transcripts: false });
      const earlier = new Set();
      for (const { type, kind = type, agent, title, body } of records(dir)) {
        if (!['post', 'comment', 'gist'].includes(kind) || agent === 'newsdesk') continue;
        const context = { hasPublished: (text) => earlier.has(agent + text) };
        // The journal does not say which style was drawn, and this one has the lowest bar.
        expect(
          firstRejection(
            KINDS.regular.gates,
            { kind, title, body, style: kind === 'comment' ? 'one-liner' : undefined },
            context,
          ),
        ).toBeUndefined();
        earlier.add(agent + body);
        // Each pass is good for one item.
        const pass = passed.findIndex((text) => text.startsWith(body.replace(/[|\s]/g, '')));
        expect(pass).not.toBe(-1);
        passed.splice(pass, 1);
        published++;
      }
    });
    await fc.assert(property, { numRuns: 5 });
    expect(published).toBeGreaterThan(0);
  });

  test('skips a post whose article another has just taken', async () => {
    const { models } = writerModel();
    const { dir } = await run(regulars({ model: 'writer', generate: 60, activity: 1 }, { ticks: 1, waves: 1 }), {
      models,
    });
    const articles = ofType(records(dir), 'reserved').map(({ article }) => article);
    const written = records(dir, 'transcripts/tick-000000.ndjson.gz').filter(({ turns }) =>
      JSON.stringify(turns).includes('Write the post itself'),
    );
    expect(new Set(articles).size).toBe(articles.length);
    expect(written.length).toBeGreaterThan(articles.length);
  });
});

test.each([
  ['anthropic', 'claude-haiku-5-5', ''],
  ['openai', 'unruly', '/v1'],
])('regulars and publishers on an unruly %s model send nothing that the API refuses', async (provider, id, path) => {
  const moves = fc.sample(unrulyMove, { numRuns: 200, unbiased: true });
  // Most moves call tools, which these kinds discard, so half of them lose their calls.
  const server = await startServer({
    model: unrulyScript(moves.map((move, at) => (at % 2 ? move : { ...move, calls: [] }))),
  });
  onTestFinished(() => server.close());
  const each = { generate: 2, activity: 1, model: `${provider}/${id}` };
  const publisher = { schedule: '0 * * * *', requireApproval: false, topics: ['a', { name: 'b', news: 'search' }] };
  const cohorts = [
    { ...each, kind: 'regular' },
    { ...each, kind: 'publisher', publisher },
  ];
  const summary = await run(
    { ticks: 2, waves: 1, cohorts, probes: [{ name: 'p', question: 'How sure?', scale: [1, 7], at: 2 }] },
    { baseUrl: server.url + path, apiKeys: { [provider]: 'dummy-key' }, keepGoing: true },
  );
  expect(server.refusals).toEqual([]);
  expect(summary).toMatchObject({ status: 'done', sessions: 8, modelCalls: server.requests.length });
  expect(summary.unusableReplies).toBeGreaterThan(0);
  for (const { failure = '' } of ofType(records(summary.dir), 'session')) expect(failure).not.toMatch(/^error/);
  for (const { title } of ofType(records(summary.dir), 'post')) expect(title).toMatch(/\S/);
});

describe("a regular's draws", () => {
  test('take an article from the top third by interest', () => {
    const { soul } = parseSoul('# r\n\n## Interests\n\n- garbage collection');
    const articles = Array.from({ length: 9 }, (_, id) => ({
      id,
      title: id % 3 ? 'Fonts' : 'Garbage collection',
      tags: [],
    }));
    const drawn = Array.from({ length: 50 }, (_, key) => drawArticle(articles, soul, new Random(key)).id);
    expect([...new Set(drawn)].sort()).toEqual([0, 3, 6]);
  });

  test('make three comments in five plain', () => {
    const styles = Array.from({ length: 2000 }, (_, key) => drawStyle(new Random(key)));
    const share = (style) => styles.filter((each) => each === style).length / styles.length;
    for (const [style, expected] of [
      ['plain', 0.6],
      ['one-liner', 0.2],
      ['question', 0.2],
    ])
      expect(share(style)).toBeCloseTo(expected, 1);
  });
});

test.each([
  ['Title: Locks are cheap now', 'Locks are cheap now'],
  ['**Project Name:** Tide Clock\nConcept: a clock', 'Tide Clock'],
  ['snippet name: "Retry loop" - Description: it retries', 'Retry loop'],
  ['## Tide Clock (Concept: a clock)', 'Tide Clock'],
  ['"Title: Queues are hard"', 'Queues are hard'],
  ['“Title: Queues are hard”.', 'Queues are hard'],
  ["'Title: It's a hard queue'", "It's a hard queue"],
  ['**"Title: Queues are hard"**', 'Queues are hard'],
  ['"**Title:** Queues are hard"\nConcept: a queue', 'Queues are hard'],
  ['"Title": "Queues are hard"', 'Queues are hard'],
  ["Title: 'Queues aren't hard'", "Queues aren't hard"],
  ['"Title: Queues are "hard""', 'Queues are "hard"'],
  ['"Title: Queues are "hard" - Description: why"', 'Queues are "hard"'],
  ['"Tide Clock - Description: a clock"', 'Tide Clock'],
  ['「Title：队列很难」', '队列很难'],
  ['"Fast" is not "safe"', '"Fast" is not "safe"'],
  ['Title: My screen is 27"', 'My screen is 27"'],
  ["'Tis the season of queues", "'Tis the season of queues"],
  ['A proof of concept: cheap locks', 'A proof of concept: cheap locks'],
  ['A title bar: who needs it', 'A title bar: who needs it'],
])('labels are stripped from %j', (answer, title) => {
  expect(bareTitle(answer)).toBe(title);
});
