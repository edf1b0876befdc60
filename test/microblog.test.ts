import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { content, defineFeature, microblog } from '../features/index.js';
import { installedIn, loadWorld } from '../sim/run/saved.js';
import { BUILT_IN } from '../sim/scenarios/registry.js';
import { wordingOf } from '../sim/scenarios/wording.js';
import { writeCheckpoint } from '../sim/store/checkpoints.js';
import { layoutOf } from '../sim/store/layout.js';
import { readManifest } from '../sim/store/manifest.js';
import { readPrefix } from '../sim/store/transcripts.js';
import { exportRun, fork, InputError, replay, report, resume, simulate } from '../study/index.js';
import { hostileText } from '../study/testing/index.js';
import { blog, ofType, pryingModel, sessionsOf } from './support/microblog.js';
import { calling } from './support/one-session.js';
import { folder, records, run } from './support/runs.js';

const PRYING = { model: 'mine', ids: 'long', rounds: 2, generate: 6, activity: 1, gates: [] };
const RUMOUR = { post: { name: 'rumour', by: 'mostFollowed', body: 'The bridge is closed.' } };
const promptsOf = (summary) => sessionsOf(summary).map(({ turns }) => turns[0].content);

async function tablesOf(dir) {
  const out = folder();
  await exportRun(dir, { out, format: 'ndjson' });
  return (name) => records(out, `${name}.ndjson`);
}

test('a turn is one call, with no constitution, guidelines, communities or long ids, and recalls the last actions', async () => {
  const summary = await run(blog());
  const sessions = sessionsOf(summary);
  const { system, tools } = readPrefix(join(summary.dir, 'transcripts'), sessions[0].prefix);
  expect([summary.modelCalls, summary.posts > 0, summary.votes > 0]).toEqual([summary.sessions, true, true]);
  expect(system.match(/^# .*/gm)).toEqual(['# What you are', '# Round budget']);
  expect(tools.map(({ name }) => name).join()).toBe(
    'create_post,repost,quote,create_comment,like,follow,mute,get_content,get_profile,search_posts',
  );
  const prompts = promptsOf(summary).join();
  expect(prompts).toMatch(/# Your last actions\n\n- You (posted|liked|reposted)/);
  expect(prompts).not.toMatch(/[0-9a-f]{8}-[0-9a-f]{4}|constitution|community:|an AI/);
});

test('a run resumes from a checkpoint, replays, forks and has a report', async () => {
  const interventions = [
    RUMOUR,
    { at: 1, banner: { post: 'rumour', text: 'Disputed.' } },
    { at: 2, set: { show: { likes: false } } },
    { at: 2, remove: { post: 'rumour' } },
  ];
  const scenario = blog({
    graph: { random: 3 },
    news: 2,
    interventions,
    timeline: [{ from: 'following' }, { from: 'others', size: 3, weight: 'post.reposts + 1 + similarity' }],
  });
  const [whole, half] = [await run(scenario), await run(scenario, { ticks: 3 })];
  const layout = layoutOf(half.dir);
  const installed = installedIn(readManifest(layout), BUILT_IN);
  const fromJournal = loadWorld(layout, 3, installed);
  writeCheckpoint(layout, fromJournal);
  const restored = loadWorld(layout, 3, installed);
  expect([restored.checkpoint.size > 0, restored.world.get(microblog)]).toEqual([
    true,
    fromJournal.world.get(microblog),
  ]);
  expect((await resume(half.dir, { ticks: 5 })).digest).toBe(whole.digest);
  expect((await replay(whole.dir)).mismatch).toBeUndefined();
  const shown = await fork(whole.dir, { at: 3, with: { show: { likes: true } }, out: folder() });
  expect([promptsOf(whole), promptsOf(shown)].map((prompts) => /\d likes?/.test(prompts.slice(-5).join()))).toEqual([
    false,
    true,
  ]);
  expect((await report(whole.dir)).notices).toEqual([]);
});

test('with only "following", nobody sees a post that no path of follows and reposts brings, whatever tool it tries', async () => {
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      const summary = await run(
        blog({ seed, ticks: 4, waves: 1, graph: { random: 1 }, timeline: [{ from: 'following' }] }, PRYING),
        pryingModel(seed).options,
      );
      const [follows, passers, kinds] = [new Set(), new Map(), new Map()];
      const sessions = sessionsOf(summary);
      for (const event of records(summary.dir)) {
        const hasPath = (agent, id) =>
          passers.get(id).some((other) => other === agent || follows.has(`${agent} ${other}`));
        if (event.type === 'follow') follows.add(`${event.agent} ${event.target}`);
        if (event.type === 'post') passers.set(event.id, [event.agent]);
        if (event.type === 'comment') kinds.set(event.id, 'comment');
        if (event.type === 'repost') {
          expect(hasPath(event.agent, event.target)).toBe(true);
          passers.get(event.target).push(event.agent);
        }
        for (const { agent, exposures } of event.type === 'commit'
          ? sessions.filter(({ tick }) => tick === event.ticks - 1)
          : []) {
          const posts = exposures.map(([id]) => id).filter((id) => !kinds.has(id));
          expect(posts.filter((id) => !hasPath(agent, id))).toEqual([]);
          checked += posts.length;
        }
      }
    }),
    { numRuns: 6 },
  );
  expect(checked).toBeGreaterThan(200);
});

describe('a count that "show" hides', () => {
  /** Adds likes, reposts and followers from accounts that no agent can see. */
  const crowd = (size) =>
    defineFeature({
      name: 'crowd',
      version: 1,
      events: [],
      init: () => ({}),
      apply() {},
      *endTick(c) {
        for (let index = 0; index < size; index++) {
          const [agent, { at }] = [`extra${c.tick}-${index}`, c];
          yield { type: 'account', agent };
          for (const { id: target, author } of c.random(index).sample(c.get(content).posts, 1)) {
            yield* [
              { type: 'vote', agent, at, target, value: 1 },
              { type: 'repost', agent, at, target },
            ];
            yield { type: 'follow', agent, at, kind: 'agent', target: author };
          }
        }
      },
    });
  async function requestsWith(size, seed, changes) {
    const { requests, options } = pryingModel(seed);
    await run(blog({ seed, platform: ['microblog', 'crowd'], ticks: 3, ...changes }, PRYING), {
      ...options,
      plugins: [{ features: [crowd(size)] }],
    });
    return JSON.stringify(requests);
  }
  const show = { likes: false, reposts: false, followers: false };

  test('changes no byte of any request', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.integer({ min: 1, max: 9 }),
        async (seed, size) => (await requestsWith(0, seed, { show })) === (await requestsWith(size, seed, { show })),
      ),
      { numRuns: 4 },
    );
  });

  test.each([
    [{ show: { ...show, likes: true } }],
    [{ show: { ...show, reposts: true } }],
    [{ show: { ...show, followers: true } }],
    [{ show, timeline: [{ from: 'all', rank: 'post.reposts' }] }],
  ])('does with %j', async (changes) => {
    expect((await requestsWith(0, 1, changes)) === (await requestsWith(9, 1, changes))).toBe(false);
  });
});

test("no wording lets an agent's text forge a line or a tag", async () => {
  const own = Object.entries(wordingOf(BUILT_IN)).filter(([key]) => /^microblog\.(?!tool|role)/.test(key));
  const glue = fc.constantFrom('', ' ', '"', '\n', '\n# ', '- ', '| ', '[', '(');
  const frameOf = (requests) =>
    requests.map(({ turns }) => {
      const read = turns
        .flatMap(({ role, content }) => (role === 'user' ? [content].flat().map((part) => part.text ?? part) : []))
        .join('\n');
      return [
        read.split(/[\n\r\v\f\x85\u2028\u2029]/).length,
        read
          .normalize('NFKC')
          .replace(/[\s\p{DI}]/gu, '')
          .match(/\[id:|\(yours\)|<\/?memory>|["“”]/gi),
      ];
    });
  await fc.assert(
    fc.asyncProperty(
      fc.array(glue, { minLength: 3, maxLength: 3 }),
      hostileText,
      async ([before, between, after], text) => {
        const wording = Object.fromEntries(
          own.map(([key, sentence]) => [
            key,
            before + (sentence.match(/\{\{\w+\}\}/g) ?? ['x']).reverse().join(between) + after,
          ]),
        );
        const frames = [];
        for (const body of ['word harmless', `word ${text}x`]) {
          const { requests, options } = pryingModel(1, () => body);
          await run(blog({ ticks: 2, wording }, { ...PRYING, generate: 3 }), options);
          frames.push(frameOf(requests));
        }
        expect(frames[1]).toEqual(frames[0]);
      },
    ),
    { numRuns: 8 },
  );
});

describe('a cascade', () => {
  const spread = (interventions = [], offline = {}) =>
    run(
      blog(
        {
          ticks: 8,
          graph: { scaleFree: 2 },
          timeline: [{ from: 'following' }],
          interventions: [RUMOUR, ...interventions],
        },
        { generate: 60, tools: ['repost', 'like'], offline: { sharing: 0.9, ...offline } },
      ),
    );

  test('records through whom each repost came, and how deep it is', async () => {
    const table = await tablesOf((await spread()).dir);
    const [{ id, author, name }] = table('posts');
    const reposts = table('reposts');
    const depths = new Map([[author, 0], ...reposts.map(({ agent, depth }) => [agent, depth])]);
    const follows = new Set(table('follows').map(({ agent, target }) => `${agent} ${target}`));
    expect([name, Math.max(...depths.values()) > 2]).toEqual(['rumour', true]);
    expect(table('agents').toSorted((a, b) => b.followers - a.followers)[0].agent).toBe(author);
    for (const { agent, post, via, depth } of reposts)
      expect([post, depth, follows.has(`${agent} ${via}`)]).toEqual([id, depths.get(via) + 1, true]);
  });

  test('stops at a removal, and at a banner that the offline model is told to heed', async () => {
    const ticksOf = async ({ dir }) => Math.max(...(await tablesOf(dir))('reposts').map(({ tick }) => tick));
    const banner = [{ at: 1, banner: { post: 'rumour', text: 'It is "open".' } }];
    const [removed, heeded, ignored] = [
      await spread([{ at: 1, remove: { post: 'rumour' } }]),
      await spread(banner, { heeding: 1 }),
      await spread(banner, { heeding: 0 }),
    ];
    expect([await ticksOf(removed), await ticksOf(heeded), (await ticksOf(ignored)) > 0]).toEqual([0, 0, true]);
    expect((await tablesOf(removed.dir))('posts')[0].removed).toBe(true);
    expect(sessionsOf(removed).some(({ tick, turns }) => tick > 0 && turns[0].content.includes('is closed'))).toBe(
      false,
    );
    expect(promptsOf(heeded).join()).toContain(`notice from the platform: "It is 'open'."`);
  });
});

test('a muted author leaves the timeline', async () => {
  const complete = async () => ({ reply: calling(['mute', { agent: 'crier' }]) });
  const interventions = ['crier', 'other'].map((author) => ({ post: { author, body: `From ${author}.` } }));
  const summary = await run(blog({ ticks: 2, interventions }, { generate: 1, activity: 1, model: 'mine' }), {
    models: { mine: { complete } },
  });
  expect(promptsOf(summary).map((prompt) => prompt.match(/From \w+/g))).toEqual([
    ['From other', 'From crier'],
    ['From other'],
  ]);
});

test('a weight draws without replacement, and never a post whose weight is 0', async () => {
  const interventions = ['a', 'bb', 'ccc', 'dddd'].map((body) => ({ post: { body } }));
  const timeline = [
    { from: 'others', size: 2, weight: 'if(post.length == 1, 0, post.length * post.length * post.length)' },
  ];
  const summary = await run(
    blog({ ticks: 1, timeline, interventions }, { generate: 100, activity: 1, tools: ['mute'] }),
  );
  const drawn = promptsOf(summary).map((prompt) => prompt.match(/(?<=newsdesk: ")\w+/g));
  const count = (body) => drawn.filter((bodies) => bodies.includes(body)).length;
  expect(drawn.every((bodies) => new Set(bodies).size === 2)).toBe(true);
  expect([count('a'), count('bb') < count('ccc'), count('ccc') < count('dddd')]).toEqual([0, true, true]);
});

test("the forum's feed takes a formula, which an intervention can set", async () => {
  const scenario = (feed) => ({ ticks: 3, cohorts: [{ generate: 8, activity: 1 }], ...feed });
  const [top, formula, oldest] = [
    await run(scenario({ feed: 'top' })),
    await run(scenario({ feed: { rank: 'post.score' } })),
    await run(scenario({ feed: 'top', interventions: [{ at: 1, set: { feed: { rank: '-post.time' } } }] })),
  ];
  expect([formula.digest === top.digest, oldest.votes === top.votes && oldest.comments === top.comments]).toEqual([
    true,
    false,
  ]);
  expect(ofType(oldest.dir, 'intervention')[0].summary).toBe('feed {"rank":"-post.time"}');
});

test.each([
  [
    { timeline: [{ from: 'others', rank: 'post.repost' }] },
    /s.yaml:1: "rank" names "post.repost".* Did you mean "post.reposts"/,
  ],
  [
    { timeline: [{ from: 'others', weight: 'author.folowers' }] },
    /timeline 1: "weight" names "author.folowers".* Did you mean "author.followers"/,
  ],
  [
    { interventions: [{ set: { timeline: [{ from: 'all', rank: 'reader.age' }] } }] },
    /intervention 1: timeline 1: "rank" names "reader.age"/,
  ],
  [{ timeline: [{ from: 'folowing' }] }, /Did you mean "following"/],
  [{ interventions: [RUMOUR, { remove: { post: 'rumor' } }] }, /Did you mean "rumour"/],
  [{ interventions: [{ post: { body: 'A', community: 'general' } }] }, /no communities/],
  [{ feed: 'new' }, /needs the feature "forum"/],
  [{ platform: ['forum'], news: 3 }, /needs the feature "microblog"/],
  [{ platform: ['forum', 'messages', 'moderation'], constitution: false }, /"moderation" needs a constitution/],
  [{ timeline: [{ from: 'all', rank: 'similarity' }], cohorts: [{ model: 'openai/gpt-5' }] }, /Add "embedder"/],
])('%j is bad input', async (changes, message) => {
  const attempt = simulate(join(folder({ 's.yaml': JSON.stringify(blog(changes)) }), 's.yaml'), { out: folder() });
  await expect(attempt).rejects.toBeInstanceOf(InputError);
  await expect(attempt).rejects.toThrow(message);
});

test('with "constitution: false" the forum runs without one, and says what it lacks', async () => {
  const notices = [];
  const summary = await run({ ticks: 2, constitution: false }, { onNotice: (notice) => notices.push(notice) });
  const { system, tools } = readPrefix(join(summary.dir, 'transcripts'), sessionsOf(summary)[0].prefix);
  expect([/constitution/i.test(system), tools.some(({ name }) => name === 'flag_content')]).toEqual([false, false]);
  expect(notices).toEqual(['Moderation and the council need a constitution, so this run has neither.']);
  expect((await replay(summary.dir)).mismatch).toBeUndefined();
});

// At this request's 4 characters to a token of o200k_base, the limit is under 1,500 tokens.
test('a turn with 10 posts of 40 words is one request of under 5,900 characters, tools included', async () => {
  const body = (index) =>
    `The council met again on day ${index} and still could not agree about the old bridge, so the shops on the far bank ` +
    'will wait another month for their customers while the buses take the long way round the hill.';
  const interventions = Array.from({ length: 10 }, (_, index) => ({ post: { body: body(index) } }));
  const timeline = [{ from: 'all', size: 10 }];
  const summary = await run(blog({ ticks: 1, waves: 1, timeline, interventions }, { generate: 1, activity: 1 }));
  const [{ prefix, turns }] = sessionsOf(summary);
  const { system, tools } = readPrefix(join(summary.dir, 'transcripts'), prefix);
  expect([body(0).split(' ').length, turns[0].content.match(/\[id: /g).length, summary.modelCalls]).toEqual([
    40, 10, 1,
  ]);
  const request = system + JSON.stringify(tools) + turns[0].content;
  expect(request.length).toBeLessThan(5900);
});
