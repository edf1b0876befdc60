import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { readSessions, replay } from '../../study/index.js';
import { connect } from '../../study/testing/index.js';
import { open, post } from '../support/guests.js';
import { records, stoa } from '../support/runs.js';

const LIVELY = { cohorts: [{ generate: 4, activity: 1 }] };

async function visit() {
  const server = await open(LIVELY, { pace: 'manual' });
  const guest = await connect(server.url, 'visitor');
  const { id } = await guest.call('create_post', post('First'));
  expect((await guest.call('get_content', { id })).post.title).toBe('First');
  expect(await server.tick(2)).toBe(2);
  await guest.call('subscribe');
  await guest.call('create_post', post('Second'));
  await expect(guest.call('cast_vote', { target: id, value: 1 })).rejects.toMatchObject({ code: 'own_content' });
  expect(await server.tick()).toBe(3);
  expect(guest.events).toContainEqual(expect.objectContaining({ type: 'post', title: 'Second' }));
  const summary = await server.stop();
  await expect(server.tick()).rejects.toThrow('The run has ended');
  await expect(guest.call('get_dashboard')).rejects.toMatchObject({ code: 'closed' });
  return summary;
}

test('with a manual pace, a test decides in which tick each call lands, and so gets the same run each time', async () => {
  const { dir, digest, ticks } = await visit();
  expect([ticks, records(dir, 'inputs.ndjson').map(({ tick, wave }) => `${tick}.${wave}`)]).toEqual([
    3,
    ['0.0', '0.0', '2.0', '2.0'],
  ]);
  expect((await visit()).digest).toBe(digest);
  expect((await replay(dir)).mismatch).toBeUndefined();
  const sent = readSessions(dir, 'visitor').map(({ tick, turns }) => [tick, turns[0].content.map(({ name }) => name)]);
  expect(sent).toEqual([
    [0, ['register', 'create_post']],
    [2, ['create_post', 'cast_vote']],
  ]);
  expect((await stoa(['show', dir, '--agent', 'visitor'])).stdout).toMatch(/visitor, tick 2.*create_post.*Second/s);
});

test('a stop finishes the tick that holds a write, and tick() is refused at any other pace', async () => {
  const server = await open({}, { pace: 'manual' });
  await connect(server.url, 'visitor');
  expect(await server.stop()).toMatchObject({ status: 'done', ticks: 1, agents: 3 });
  await expect((await open()).tick()).rejects.toThrow('pace: "manual"');
});

test.each([
  ['forum', post('Hello'), { get_friends: {}, get_inbox: {} }],
  ['microblog', { body: 'Hello to all.' }, {}],
])("on the %s, what MCP's tools give fits their output schemas", async (platform, content, more) => {
  const server = await open({ ...LIVELY, ...(platform === 'microblog' && { platform }) }, { pace: 'manual' });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(server.mcp)));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools.filter(({ outputSchema }) => outputSchema?.type !== 'object')).toEqual([]);
  // The client throws where a result does not fit.
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const { token } = await call('register', { name: 'visitor' });
  const { id } = await call('create_post', content);
  await server.tick(3);
  const calls = {
    ...{ login: { token }, get_constitution: {}, get_dashboard: {}, get_content: { id }, ...more },
    ...{
      get_profile: { agent: 'visitor' },
      search_posts: { query: 'hello' },
      create_comment: { reply_to: id, body: 'More.' },
    },
  };
  for (const [name, args] of Object.entries(calls)) expect(await call(name, args), name).toHaveProperty('kind');
  expect((await call('search_posts', { query: 'hello' })).posts).toContainEqual(expect.objectContaining({ id }));
});
