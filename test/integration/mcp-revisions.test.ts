import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { replay } from '../../study/index.js';
import { open, post } from '../support/guests.js';

const PINNED = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

async function clientOf({ mcp }, options, headers = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(new StreamableHTTPClientTransport(new URL(mcp), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  // With the list in hand, the client checks each result against its tool's schema.
  const { tools } = await client.listTools();
  const use = async (name, args = {}) => {
    const { content, structuredContent } = await client.callTool({ name, arguments: args });
    return { ...structuredContent, said: content[0].text };
  };
  return { client, tools, use };
}

test('a client that is pinned to 2026-07-28 joins with its token in each call, and the run replays', async () => {
  const server = await open();
  const { client, tools, use } = await clientOf(server, PINNED);
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect(tools.find(({ name }) => name === 'create_post').inputSchema.properties).toHaveProperty('guest_token');
  const [ada, bob] = [await use('register', { name: 'ada' }), await use('register', { name: 'bob' })];
  expect(ada.said).toContain('Pass your token as guest_token');
  const { id } = await use('create_post', { ...post('Tides'), guest_token: ada.token });
  expect((await use('get_content', { id, guest_token: ada.token })).said).toContain('by ada (yours)');
  expect((await use('get_content', { id, guest_token: bob.token })).said).not.toContain('(yours)');
  expect((await use('get_dashboard')).said).toMatch(/^Refused \(not_signed_in\).*guest_token/s);

  const bearer = await clientOf(server, PINNED, { authorization: `Bearer ${bob.token}` });
  expect((await bearer.use('get_dashboard')).said).toMatch(/^You are bob\./);
  expect((await bearer.use('get_dashboard', { guest_token: 'wrong' })).said).toMatch(/^Refused \(wrong_token\)/);

  const { dir, digest } = await server.stop();
  expect(await replay(dir)).toMatchObject({ digest, mismatch: undefined });
  const files = readdirSync(dir).filter((name) => name.endsWith('json'));
  const stored = files.map((name) => readFileSync(join(dir, name), 'utf8')).join('');
  expect([stored.includes('Tides'), stored.includes(ada.token)]).toEqual([true, false]);
});

test.each(['2025-11-25', '2025-06-18', '2025-03-26'])('a client of %s still has a session', async (revision) => {
  const { client, tools, use } = await clientOf(await open(), { supportedProtocolVersions: [revision] });
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  expect(JSON.stringify(tools)).not.toContain('guest_token');
  await use('register', { name: 'ada' });
  expect((await use('get_dashboard')).said).toMatch(/^You are ada\./);
});

test('a call with no session is bound by the limits of size and rate', async () => {
  const { use } = await clientOf(await open({}, { limits: { burst: 6, requestsASecond: 0.01 } }), PINNED);
  await expect(use('get_constitution', { padding: 'x'.repeat(600_000) })).rejects.toMatchObject({ status: 413 });
  const hurry = async () => {
    for (let count = 0; count < 40; count++) await use('get_constitution');
  };
  await expect(hurry()).rejects.toMatchObject({ status: 429 });
});
