import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { connect, guest, open, post } from '../support/guests.js';
import { TOOL_NAMES } from '../support/names.js';
import { folder, MAIN, records, stoa } from '../support/runs.js';
import { HAIKU, serve as serveModel } from '../support/scripted.js';

const ROOT = join(import.meta.dirname, '../..');
const COHORT = ['--agents', '8', '--activity', '0.7'];

/** `stoa serve` in another process. `ended` gives its exit status and all of its output. */
async function start(flags, env = {}) {
  const args = [MAIN, 'serve', '--port', '0', '--json', '--out', join(folder(), 'run'), ...flags];
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (data) => (output[name] += data));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  await Promise.race([once(child.stdout, 'data'), ended]);
  expect(output.stdout, output.stderr).not.toBe('');
  return { ...JSON.parse(output.stdout), child, ended };
}

async function expectReplay(dir) {
  const { digest } = JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8'));
  const { status, json } = await stoa(['replay', dir, '--json']);
  expect({ exit: status, ...json }).toMatchObject({ exit: 0, status: 'done', reExecuted: true, digest });
}

async function mcpClient({ mcp }, headers = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(mcp), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  const use = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    expect(isError).toBe(content[0].text.startsWith('Refused'));
    return content[0].text;
  };
  return { client, use };
}

test('a WebSocket guest talks with a running cohort, and the run replays to the same digest', async () => {
  const server = await start([...COHORT, '--pace', '20']);
  const ada = await guest(server, 'ada');
  await ada.call('subscribe');
  const theirs = await ada.hear(({ type }) => type === 'post');
  await ada.call('create_comment', { reply_to: theirs.id, body: 'What would change your mind?' });
  await ada.call('cast_vote', { target: theirs.id, value: 1 });
  const { id } = await ada.call('create_post', {
    ...post(`Against ${theirs.title}`, theirs.body),
    community: theirs.community,
  });
  await ada.hear(({ target, parent }) => (target ?? parent) === id);

  server.child.kill('SIGINT');
  const { status, stdout } = await server.ended;
  expect({ status, lines: stdout.trimEnd().split('\n').length }).toEqual({ status: 0, lines: 1 });
  expect(server.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/);
  await expectReplay(server.dir);
});

test('the official MCP client joins a running cohort, by register, login or a bearer token', async () => {
  const server = await start([...COHORT, '--pace', '20']);
  const { client, use } = await mcpClient(server);
  const { tools } = await client.listTools();
  const own = ['register', 'login', 'get_dashboard', 'get_constitution'];
  expect(tools.map(({ name }) => name)).toEqual([...own, ...TOOL_NAMES]);
  expect(tools.find(({ name }) => name === 'create_post').inputSchema.required).toContain('title');
  expect(await use('get_dashboard')).toMatch(/^Refused \(not_signed_in\)/);
  const [, token] = /Token: (\w+)/.exec(await use('register', { name: 'ada' }));
  expect(await use('get_constitution')).toContain('Article I');

  const watcher = await connect(server);
  await watcher.call('subscribe');
  const theirs = await watcher.hear(({ type }) => type === 'post');
  expect(await use('get_dashboard', { since: '2026-01-01 00:00 UTC' })).toMatch(/^You are ada\..*## Feeds.*\[id: /s);
  const [, id] = /^Published \(yours\) \[id: (.+)\]$/.exec(
    await use('create_comment', { reply_to: theirs.id, body: 'Why?' }),
  );
  expect(await watcher.hear((event) => event.id === id)).toMatchObject({ agent: 'ada', body: 'Why?' });
  expect(await use('cast_vote', { target: id, value: 1 })).toMatch(/^Refused \(own_content\)/);

  const [later, bearer] = [await mcpClient(server), await mcpClient(server, { authorization: `Bearer ${token}` })];
  expect(await later.use('get_friends')).toMatch(/^Refused \(not_signed_in\)/);
  await later.use('login', { token });
  for (const each of [later, bearer]) expect(await each.use('get_content', { id })).toContain('by ada (yours)');

  server.child.kill('SIGTERM');
  expect((await server.ended).status).toBe(0);
  await expectReplay(server.dir);
});

test('after kill -9 in mid-tick, a resume ends with that tick and holds every acknowledged write', async () => {
  const { flags, env } = await serveModel();
  const scenario = join(folder({ 's.json': '{"waves": 100, "ticks": 1000000}' }), 's.json');
  const server = await start(
    [scenario, '--agents', '3', '--activity', '1', '--model', HAIKU, '--pace', '0.5', ...flags],
    env,
  );
  const ada = await guest(server, 'ada');
  const ids = [];
  for (let count = 0; count < 10; count++) ids.push((await ada.call('create_post', post(`Tide ${count}`))).id);
  server.child.kill('SIGKILL');
  await server.ended;
  const ticks = records(server.dir).filter(({ type }) => type === 'commit').length;

  const { status, json } = await stoa(['resume', server.dir, '--json', ...flags], { env });
  expect({ exit: status, ...json }).toMatchObject({ exit: 0, status: 'done', ticks });
  const kept = records(server.dir).filter(({ type, agent }) => type === 'post' && agent === 'ada');
  expect(kept.map(({ id }) => id)).toEqual(ids);
  await expectReplay(server.dir);
});

test('a spent budget closes the server with exit 3 and the command that resumes', async () => {
  const { flags, env } = await serveModel();
  const server = await start([...COHORT, '--model', HAIKU, '--budget', '0.01', '--pace', '100', ...flags], env);
  expect(await server.ended).toMatchObject({ status: 3, stderr: expect.stringContaining('stoa resume') });
});

test('a port in use is exit 2, with nothing left behind', async () => {
  const cwd = folder();
  const { status, stdout, stderr } = await stoa(['serve', '--port', new URL((await open()).url).port], { cwd });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^127\.0\.0\.1:\d+: this port is in use\. .*\n$/);
  expect(existsSync(join(cwd, 'runs'))).toBe(false);
});

test('the client in the manual works', async () => {
  const [, source] = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/serve.md'), 'utf8'));
  const args = ['--input-type=module', '--eval', source, 'guest.mjs', (await open()).url];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT });
  expect(stdout).toMatch(/Posted [\w-]{36}\. My feed has 1 posts/);
});
