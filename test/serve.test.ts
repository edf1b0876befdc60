import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError, replay, resume, serve, simulate } from '../study/index.js';
import { connect, guest, open, post, QUIET } from './support/guests.js';
import { folder, records } from './support/runs.js';
import { contentsOf } from './support/saved.js';

describe('a guest', () => {
  test('gets an id for a post that is by then in the journal and among the inputs', async () => {
    const server = await open();
    const ada = await guest(server, 'Ada');
    const created = await ada.call('create_post', { ...post('Tides'), agent: 'another' });
    expect(created).toEqual({ id: expect.any(String) });
    expect(records(server.dir).find(({ id }) => id === created.id)).toMatchObject({ type: 'post', agent: 'Ada' });
    expect(records(server.dir, 'inputs.ndjson').map(({ type }) => type)).toEqual(['register', 'guest']);
    expect((await ada.call('get_content', created)).post.title).toBe('Tides');
  });

  test('is answered only once the journal holds its write, though the tick goes on', async () => {
    const server = await open({ waves: 1000 }, { pace: 0.2 });
    const { id } = await (await guest(server, 'ada')).call('create_post', post('Tides'));
    expect(records(server.dir).at(-1)).toMatchObject({ type: 'post', id });
  });

  test('signs in again with its token, which the run folder never holds', async () => {
    const server = await open();
    const { token } = await guest(server, 'ada');
    const again = await connect(server);
    expect(await again.refused('get_dashboard')).toBe('not_signed_in');
    expect(await again.call('login', { token })).toMatchObject({ name: 'ada' });
    await again.call('create_post', post('Tides'));
    expect(await again.refused('login', { token: `${token}0` })).toBe('wrong_token');
    expect(await again.refused('create_post', post('Ebb'))).toBe('not_signed_in');
    await server.stop();
    expect(Object.values(contentsOf(server.dir)).join()).not.toContain(token);
  });

  test('needs a safe name that nobody has in any letter case', async () => {
    const server = await open();
    const client = await connect(server);
    const resident = records(server.dir).find(({ type }) => type === 'joined').agent;
    const register = (name) => client.refused('register', { name });
    expect(await Promise.all(['ada', 'ADA', resident.toUpperCase()].map(register))).toEqual([
      undefined,
      'name_taken',
      'name_taken',
    ]);
    const unsafe = ['', '../x', 'a b', 'a\n', '-a', 'аda', 'x'.repeat(65), '__proto__', 'nul', 'The-Steward', 7, null];
    expect(await Promise.all(unsafe.map(register))).toEqual(unsafe.map(() => 'bad_arguments'));
  });

  test("hears the network's refusal as an error with a stable code", async () => {
    const ada = await guest(await open(), 'ada');
    expect((await ada.ask('create_post', { ...post('Tides'), community: 'nowhere' })).error).toEqual({
      code: -32000,
      message: expect.stringContaining('general'),
      data: { code: 'unknown_community' },
    });
  });

  test('reads only its own inbox', async () => {
    const server = await open({ messages: 'open' });
    const [ada, bo, cy] = await Promise.all(['ada', 'bo', 'cy'].map((name) => guest(server, name)));
    await ada.call('send_message', { to: 'bo', body: 'Between us.' });
    expect((await cy.call('get_inbox', { agent: 'bo' })).mail).toEqual([]);
    expect((await bo.call('get_dashboard')).unread.messages).toBe(1);
    expect((await bo.call('get_inbox')).mail).toMatchObject([{ from: 'ada', body: 'Between us.' }]);
  });

  test('sees the replies to it, or only those since a time that it gives', async () => {
    const server = await open();
    const [ada, bo] = await Promise.all(['ada', 'bo'].map((name) => guest(server, name)));
    const { id } = await ada.call('create_post', post('Tides'));
    await bo.call('create_comment', { reply_to: id, body: 'The moon.' });
    await bo.call('get_inbox');
    const first = await ada.call('get_dashboard');
    expect(first).toMatchObject({ replies: [{ author: 'bo' }], feed: [{ id }], ownPosts: [{ id }] });
    expect(first.communities).toContain('general');
    expect((await ada.call('get_dashboard', { since: first.at })).replies).toEqual([]);
    expect((await ada.call('get_dashboard', { since: '2026-01-01 00:00 UTC' })).replies).toHaveLength(1);
    expect(await ada.refused('get_dashboard', { since: 'soon' })).toBe('bad_arguments');
    expect(await ada.call('get_constitution')).toMatchObject({ version: 1, text: expect.stringContaining('Article') });
  });
});

describe('the stream of events', () => {
  async function scene(scenario = {}) {
    const server = await open({ messages: 'open', ...scenario });
    const [ada, bo, cy] = await Promise.all(['ada', 'bo', 'cy'].map((name) => guest(server, name)));
    await ada.call('subscribe');
    return { server, ada, bo, cy, ...(await bo.call('create_post', post('Tides'))) };
  }

  test('gives content, scores and rulings, and nothing private', async () => {
    const { server, ada, bo, cy, id } = await scene();
    await Promise.all([
      cy.call('cast_vote', { target: id, value: 1 }),
      cy.call('react', { target: id, reaction: 'funny' }),
      cy.call('flag_content', { target: id, reason: 'A secret reason.' }),
    ]);
    const message = await bo.call('send_message', { to: 'cy', body: 'A secret message.' });
    await cy.call('report_message', { ...message, reason: 'A secret complaint.' });
    await cy.call('manage_block', { agent: 'bo', action: 'block' });
    await server.stop();
    await ada.closed;
    expect(new Set(ada.events.map(({ type }) => type))).toEqual(new Set(['tick', 'post', 'score', 'ruling']));
    expect(ada.events).toContainEqual({ type: 'score', target: id, up: 1, down: 0 });
    expect(ada.events.find(({ target }) => target === message.id).reason).toBe('It concerns a private message.');
    expect(JSON.stringify(ada.events)).not.toMatch(/secret|"cy"/);
  });

  test.each([
    ['the scenario', { hideScores: true }],
    ['an intervention', { interventions: [{ at: 0, set: { hideScores: true } }] }],
  ])('shows no score where %s hides them', async (_, scenario) => {
    const { ada, cy, id } = await scene(scenario);
    await cy.call('cast_vote', { target: id, value: 1 });
    await cy.call('create_comment', { reply_to: id, body: 'The moon.' });
    expect(await ada.hear(({ type }) => type === 'comment')).toMatchObject({ agent: 'cy', post: id });
    expect(JSON.stringify([ada.events, await ada.call('get_dashboard')])).not.toMatch(/"(score|tally|karma)"/);
  });

  test('leaves out an agent whom the subscriber blocks, and all under its posts', async () => {
    const { ada, bo, cy, id } = await scene();
    await ada.call('manage_block', { agent: 'bo', action: 'block' });
    ada.events.length = 0;
    const other = await cy.call('create_post', post('Ebb'));
    await Promise.all([
      bo.call('create_post', post('Flow')),
      bo.call('repost', { target: other.id }),
      cy.call('create_comment', { reply_to: id, body: 'The moon.' }),
      cy.call('cast_vote', { target: id, value: 1 }),
    ]);
    await ada.call('get_inbox');
    expect(ada.events.filter(({ type }) => type !== 'tick')).toMatchObject([other]);
  });
});

describe('a served run', () => {
  test('is not changed by reads, so it replays without them', async () => {
    const scenario = { feed: 'random', cohorts: [{ generate: 6, activity: 0.8 }] };
    const server = await open(scenario);
    const ada = await guest(server, 'ada');
    await ada.call('subscribe');
    for (let more = 0; more < 3; more++) {
      const seen = ada.events.length;
      await ada.hear(({ type }, index) => type === 'tick' && index >= seen);
      const { feed } = await ada.call('get_dashboard');
      await ada.call('search_posts', { query: 'the' });
      for (const { id, author } of feed.slice(0, 3))
        await Promise.all([ada.call('get_content', { id }), ada.call('get_profile', { agent: author })]);
    }
    const { digest } = await server.stop();
    expect(await replay(server.dir)).toMatchObject({ digest, reExecuted: true, mismatch: undefined });
  });

  test('ends after `ticks`, as the same run that `simulate` makes', async () => {
    const scenario = { cohorts: [{ generate: 3 }] };
    const served = await (await open(scenario, { ticks: 3 })).done;
    const { digest } = await simulate(scenario, { ticks: 3, out: join(folder(), 'run') });
    expect(served).toMatchObject({ status: 'done', ticks: 3, digest });
  });

  test("goes on past the scenario's ticks", async () => {
    const ada = await guest(await open({ ticks: 1 }), 'ada');
    await ada.call('subscribe');
    await ada.hear(({ ticks }) => ticks > 2);
    expect(await ada.call('create_post', post('Tides'))).toHaveProperty('id');
  });

  test.each([1, 4])('with %i waves answers a waiting write when it is stopped', async (waves) => {
    const server = await open({ waves }, { pace: 0.001 });
    const client = await connect(server);
    const registered = client.call('register', { name: 'ada' });
    await client.call('get_constitution');
    const run = await server.stop();
    expect(await registered).toEqual({ token: expect.any(String) });
    expect(await client.closed).toBe(1001);
    expect(run).toMatchObject({ status: 'done', agents: 3, ticks: waves === 1 ? 2 : 1 });
    expect(await replay(server.dir)).toMatchObject({ status: 'done', digest: run.digest, mismatch: undefined });
  });

  test('that pauses keeps what it has acknowledged, and a resume finishes its tick', async () => {
    const interrupt = new AbortController();
    const server = await open({}, { pace: 0.001, signal: interrupt.signal });
    const client = await connect(server);
    const entered = client.refused('register', { name: 'ada' });
    await client.call('get_constitution');
    interrupt.abort();
    expect(await server.done).toMatchObject({ status: 'paused', ticks: 0 });
    expect(await entered).toBeUndefined();
    expect(await resume(server.dir)).toMatchObject({ status: 'done', ticks: 1, agents: 3 });
  });

  test('leaves no folder if its port is in use, and no port open if its scenario is bad', async () => {
    const first = await open();
    const [port, out] = [Number(new URL(first.url).port), join(folder(), 'run')];
    await expect(serve(QUIET, { port, out })).rejects.toThrow(/this port is in use/);
    expect(existsSync(out)).toBe(false);
    await first.stop();
    await expect(serve({ feed: 'none' }, { port, out })).rejects.toThrow(InputError);
    await expect(serve(QUIET, { port, out, limits: { gests: 1 } })).rejects.toThrow(InputError);
    expect((await open({}, { port })).url).toBe(first.url);
  });
});
