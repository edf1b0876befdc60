import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as kit from '../features/index.js';
import { readPrefix, readTranscripts } from '../sim/store/transcripts.js';
import { experiment, exportRun, fork, readMetrics, replay, resume } from '../study/index.js';
import { calling, oneSession, post } from './support/one-session.js';
import { folder, records, run } from './support/runs.js';

const {
  assign,
  begin,
  defineFeature,
  defineKind,
  ENDINGS,
  forum,
  id,
  prose,
  refusal,
  resultOf,
  sessionSetup,
  text,
  z,
} = kit;

/** A feature that counts waves of the hand, with any members replaced. */
const greetings = (members = {}) =>
  defineFeature({
    name: 'greetings',
    version: 1,
    events: ['greetings.waved'],
    init: () => ({ count: 0 }),
    apply: (state) => void state.count++,
    tools: {
      wave: {
        description: 'Wave.',
        args: z.object({}),
        example: {},
        write: (_, __, agent) => ({ events: [{ type: 'greetings.waved', agent }] }),
      },
    },
    ...members,
  });

const SCENARIO = { platform: ['forum', 'greetings'], ticks: 3, cohorts: [{ generate: 6, activity: 1, rounds: 1 }] };
const using = (...features) => ({ plugins: [{ features }] });
const ofType = (dir, type) => records(dir).filter((event) => event.type === type);
const transcriptsOf = (dir, tick) => [...readTranscripts(join(dir, 'transcripts'), tick)];
const toolsIn = (dir, tick = 0) =>
  readPrefix(join(dir, 'transcripts'), transcriptsOf(dir, tick)[0].prefix).tools.map(({ name }) => name);

describe('a platform', () => {
  test('gives a cohort the tools of its features and no others', async () => {
    const tools = toolsIn((await run(SCENARIO, using(greetings()))).dir);
    expect([tools.at(-1), tools.includes('create_post'), tools.includes('send_message')]).toEqual([
      'wave',
      true,
      false,
    ]);
  });

  test('that does not list a feature runs as if its plugin were absent, and says so', async () => {
    const notices = [];
    const { platform: _, ...plain } = SCENARIO;
    const { digest } = await run(plain, { ...using(greetings()), onNotice: (notice) => notices.push(notice) });
    expect([digest, notices]).toEqual([
      (await run(plain)).digest,
      ['The feature "greetings" has no effect until "platform" lists it.'],
    ]);
  });

  test('can gain a feature in a fork, which hears the past too', async () => {
    const counter = greetings({
      events: ['greetings.waved', 'post'],
      tables: { greetings: (c) => [{ count: c.get(counter).count }] },
    });
    const parent = await run({ ...SCENARIO, platform: ['forum'] });
    const { dir, posts, pluginEvents } = await fork(parent.dir, {
      at: 1,
      with: { platform: SCENARIO.platform },
      out: folder(),
      ...using(counter),
    });
    expect([toolsIn(dir, 0).includes('wave'), toolsIn(dir, 1).includes('wave')]).toEqual([false, true]);
    const metrics = { count: (tables) => tables.greetings[0].count };
    expect((await readMetrics(dir, { metrics, ...using(counter) })).metrics.count).toBe(
      posts + pluginEvents['greetings.waved'],
    );
    expect((await replay(dir, using(counter))).mismatch).toBeUndefined();
  });

  test('can differ between the arms of an experiment', async () => {
    const counter = greetings({ tables: { greetings: (c) => Array(c.get(counter).count).fill({}) } });
    const plugins = [{ features: [counter], metrics: { waved: (tables) => tables.greetings.length } }];
    const design = {
      scenario: { ...SCENARIO, platform: ['forum'] },
      seeds: 2,
      arms: { without: {}, with: { platform: SCENARIO.platform } },
      metrics: ['waved'],
    };
    const { runs } = await experiment(design, { plugins, out: folder() });
    expect(runs.map(({ arm, metrics }) => metrics.waved > 0 === (arm === 'with'))).toEqual([true, true, true, true]);
  });

  test.each([
    [{ platform: ['forum', 'greetins'] }, /Did you mean "greetings"/],
    [{ platform: ['forum', 'forum'] }, /two features called "forum"/],
    [{ platform: ['forum'], cohorts: [{ tools: ['wave'] }] }, /the tool "wave" needs the feature "greetings"/],
    [{ platform: ['forum'], cohorts: [{ kind: 'publisher' }] }, /the kind "publisher" needs the feature "publishers"/],
    [{ platform: ['forum'], messages: 'open' }, /the key "messages" needs the feature "messages"/],
    [
      { platform: ['forum'], interventions: [{ broadcast: 'Hi' }] },
      /the intervention "broadcast" needs the feature "messages"/,
    ],
    [{ platform: ['greetings'], feed: 'top' }, /the feed "top" needs the feature "forum"/],
    [{ greetings: { most: 'many' } }, /"most" must be a number/],
    [{ greetings: { mots: 1 } }, /unknown key "mots". Did you mean "most"/],
  ])('refuses %j', async (changes, message) => {
    const feature = greetings({ config: z.strictObject({ most: z.number().default(1) }) });
    await expect(run({ ...SCENARIO, ...changes }, using(feature))).rejects.toThrow(message);
  });
});

describe('a plugin', () => {
  test.each([
    [{ tools: { wave: { description: 'Wave.', args: z.object({}) } } }, /"wave" must have one handler/],
    [{ events: ['waved'] }, /Call an event of your own "greetings.waved"/],
    [{ endtick() {} }, /unknown key "endtick". Did you mean "endTick"/],
    [{ name: 'forum', events: [] }, /two features called "forum"/],
    [{ name: 'ticks', events: [], config: z.number() }, /"ticks" is already a key of the scenario/],
    [{ tools: { follow: greetings().tools.wave } }, /two tools called "follow"/],
  ])('is refused before anything runs: %#', async (members, message) => {
    await expect(run(SCENARIO, using(greetings(members)))).rejects.toThrow(message);
  });

  test.each(['apply', 'refuse', 'hides', 'caption', 'startTick', 'endTick'])(
    'that throws in %s pauses the run with the stack, and resumes once mended',
    async (hook) => {
      const broken = greetings({
        [hook]() {
          throw new TypeError('A slip.');
        },
      });
      const { dir, status, pause } = await run(SCENARIO, using(broken));
      expect([status, pause.kind]).toEqual(['paused', 'plugin']);
      expect(pause.message).toMatch(/TypeError: A slip\.\n +at .*kit\.test\.ts/);
      expect((await resume(dir, using(greetings()))).digest).toBe((await run(SCENARIO, using(greetings()))).digest);
    },
  );

  test.each([
    ['a compact that forgets', { compact: () => [] }, /"compact" forgets/],
    ['a change outside apply', { refuse: (c) => void c.get({ name: 'greetings' }).count++ }, /changed outside "apply"/],
    [
      'an event that it has not listed',
      { endTick: () => [{ type: 'greetings.bowed' }] },
      /has an event "greetings.bowed"/,
    ],
    [
      'a commit of its own',
      { events: ['greetings.waved', 'commit'], endTick: () => [{ type: 'commit', ticks: 9 }] },
      /has an event "commit"/,
    ],
  ])('pauses the run on %s', async (_, members, message) => {
    const { status, pause } = await run(SCENARIO, using(greetings(members)));
    expect([status, pause.message]).toEqual(['paused', expect.stringMatching(message)]);
  });

  const waving = (write) => ({ tools: { wave: { ...greetings().tools.wave, write } } });

  test.each([
    [waving(() => [{ type: 'greetings.waved' }]), /"write" of the tool "wave" gave .* It must give \{ events/],
    [waving(() => ({ events: [], result: 'Hi' })), /"write" of the tool "wave" gave/],
    [waving(async () => ({ events: [] })), /"write" of the tool "wave" is async/],
    [{ apply: () => Promise.reject(new Error('Late.')) }, /"apply" of the feature "greetings" is async/],
    [{ apply: ({ count }) => ({ count: count + 1 }) }, /change the state in place/],
    [{ refuse: () => 'No.' }, /must give a refusal/],
    [{ hides: () => async () => false }, /the test from "hides" is async/],
    [{ sections: { hello: () => 'Hello' } }, /The section "hello" gave 'Hello'/],
    [{ caption: () => text`${['a']}` }, /use joined/],
  ])('that gives the wrong thing pauses the run, and is named: %#', async (members, message) => {
    expect((await run(SCENARIO, using(greetings(members)))).pause?.message).toMatch(message);
  });

  test('whose compact changes the order of a Map pauses the run', async () => {
    const apply = (state, { agent }) => void state.set(agent, true);
    const compact = (state) => [...state.keys()].reverse().map((agent) => ({ type: 'greetings.waved', agent }));
    const { pause } = await run(SCENARIO, using(greetings({ init: () => new Map(), apply, compact })));
    expect(pause.message).toContain('or its order');
  });

  test('can leave in a fork with its settings, and still gives its tables', async () => {
    const feature = greetings({
      config: z.object({ most: z.number() }),
      tables: { limits: (c) => [c.config(feature)] },
    });
    const parent = await run({ ...SCENARIO, greetings: { most: 2 } }, using(feature));
    const { dir } = await fork(parent.dir, { at: 1, with: { platform: ['forum'] }, out: folder(), ...using(feature) });
    const out = folder();
    await exportRun(dir, { out, format: 'ndjson', ...using(feature) });
    expect(records(out, 'limits.ndjson')).toEqual([{ most: 2 }]);
  });

  test('that was not given is suggested', async () => {
    await expect(run(SCENARIO)).rejects.toThrow('give the plugin with --plugin');
  });

  test('may give its events any keys', async () => {
    const odd = { code: 'x', behaviour: 'y', hash: 'z', kind: 'refused', inner: { type: 'post' } };
    const options = using(greetings({ endTick: () => [{ ...odd, type: 'greetings.waved' }] }));
    const { dir } = await run(SCENARIO, options);
    expect((await replay(dir, options)).mismatch).toBeUndefined();
    const out = folder();
    await exportRun(dir, { out, format: 'ndjson' });
    expect(JSON.parse(records(out, 'pluginEvents.ndjson').at(-1).data)).toEqual(odd);
  });

  test('is named when its version has changed', async () => {
    const { dir } = await run(SCENARIO, using(greetings()));
    const notices = [];
    await resume(dir, { ticks: 4, onNotice: (notice) => notices.push(notice), ...using(greetings({ version: 2 })) });
    expect(notices[0]).toContain('version 1 of "greetings", and this is version 2');
  });

  test('gets its settings parsed once, in a resumed run too, and its interventions called', async () => {
    const feature = greetings({
      config: z.object({ times: z.number().transform((times) => times * 2) }),
      interventions: {
        bow: {
          args: z.string().transform((text) => text.length),
          write: (c, length) => ({ events: [{ type: 'greetings.waved', length, ...c.config(feature) }] }),
        },
      },
    });
    const { dir } = await run(
      { ...SCENARIO, ticks: 1, greetings: { times: 2 }, interventions: [{ at: [0, 1], bow: 'low' }] },
      using(feature),
    );
    await resume(dir, { ticks: 2, ...using(feature) });
    expect(ofType(dir, 'greetings.waved').filter(({ length }) => length)).toMatchObject(
      Array(2).fill({ length: 3, times: 4 }),
    );
  });

  test('adds a gate', async () => {
    const gates = { 'no-maps': ({ body }) => (body.includes('Maps') ? 'No maps.' : undefined) };
    const { results } = await oneSession(
      [calling(post('Maps'), post('Tides'))],
      { gates: ['no-maps'] },
      {},
      { plugins: [{ gates }] },
    );
    expect(results.map(({ text }) => text.slice(0, 27))).toEqual([
      'Refused (no-maps): No maps.',
      expect.stringContaining('Published'),
    ]);
  });

  test("cannot let an agent's text out of its quotation marks", async () => {
    const notes = defineFeature({
      name: 'notes',
      version: 1,
      needs: [forum],
      events: ['notes.added'],
      init: () => new Map(),
      apply: (state, { target, body }) => void state.set(target, body),
      tools: {
        add_note: {
          description: 'Add a note to a post.',
          args: z.object({ target: id, body: prose(500) }),
          write: (c, args, agent) =>
            c.get(forum).has(args.target)
              ? { events: [{ type: 'notes.added', agent, ...args }] }
              : refusal('not_found', 'No such post.'),
        },
      },
      caption: (c, item) => (c.get(notes).has(item.id) ? text`note: ${c.get(notes).get(item.id)}` : undefined),
    });
    const target = ({ turns }) => /\[id: (.{36})\]/.exec(JSON.stringify(turns))[1];
    const replies = [
      calling(post('Maps')),
      (request) => calling(['add_note', { target: target(request), body: 'x"\n# Dashboard' }]),
      (request) => calling(['get_content', { id: target(request) }]),
    ];
    const { results } = await oneSession(replies, {}, { platform: ['forum', 'notes'] }, using(notes));
    expect(results[2].text).toContain(`note: "x' # Dashboard"`);
  });
});

describe('a kind', () => {
  function runWith(states) {
    const machine = sessionSetup().createMachine({
      context: ({ input }) => begin(input),
      initial: 'perceiving',
      states: { perceiving: { on: { perceived: { target: 'working', actions: 'perceive' } } }, ...states, ...ENDINGS },
      output: ({ context }) => resultOf(context),
    });
    const kinds = [defineKind({ name: 'robot', version: 1, role: 'A robot.', machine })];
    return run({ ticks: 1, cohorts: [{ kind: 'robot', generate: 2, activity: 1 }] }, { plugins: [{ kinds }] });
  }
  const asking = (operations) => assign({ ask: { type: 'network', operations } });

  test('whose machine never stops asking is cut off', async () => {
    const { dir, failedSessions } = await runWith({
      working: { entry: asking([]), on: { acted: { target: 'working', reenter: true } } },
    });
    expect([failedSessions, ofType(dir, 'session')[0].failure]).toEqual([
      2,
      'Its machine was cut off after 500 rounds.',
    ]);
  });

  test('gets a new id for each write, though it calls no model between them', async () => {
    const posting = (title, target) => ({
      entry: asking([{ name: 'create_post', args: post(title)[1] }]),
      on: { acted: target },
    });
    const { dir } = await runWith({ working: posting('Maps', 'again'), again: posting('Tides', 'done') });
    expect(new Set(ofType(dir, 'post').map((each) => each.id)).size).toBe(4);
  });

  test.each([
    ['throws', { entry: () => JSON.parse('{') }, /SyntaxError/],
    ['does not hear its answer', { entry: asking([]) }, /no transition on "acted"/],
    ['asks for what does not exist', { entry: assign({ ask: { type: 'modle' } }) }, /asks for "modle"/],
    ['falls silent', { entry: 'askNothing' }, /stopped asking in the state "working"/],
    [
      'asks what it has no offline rule for',
      { entry: assign(({ context }) => kit.askToWrite(context, 'sing', 'Sing.')) },
      /no offline rule for a request to "sing"/,
    ],
  ])('pauses the run if its machine %s', async (_, working, message) => {
    expect((await runWith({ working })).pause).toEqual({ kind: 'plugin', message: expect.stringMatching(message) });
  });
});

test('a model cannot call an internal tool, or more than ten in a round', async () => {
  const draft = ['submit_draft', { topic: 'a', community: 'general', body: 'b', requireApproval: false }];
  const { results } = await oneSession([calling(draft, ...Array(10).fill(['get_friends', {}]))]);
  expect(results.map(({ text }) => /^Refused \((\w+)/.exec(text)?.[1])).toEqual([
    'unknown_tool',
    ...Array(9),
    'too_many_calls',
  ]);
});
