import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idOf } from '../../runtime/ids.js';
import { readPosts } from '../../study/index.js';
import { renameAgents, rewriteEvents } from '../support/received.js';
import { folder, run, stoa } from '../support/runs.js';

const DEPTH = 100_000;
const ESCAPES = '\u001b[2J\u001b]0;title\u0007\u009b31m\u202e\b\r';
const out = (name = 'out') => ['--out', join(folder(), name)];

test('a thread 100,000 deep can be shown, measured, exported and run on', async () => {
  const interventions = [{ post: { title: 'Ferries' } }];
  const { dir } = await run({ ticks: 1, cohorts: [{ generate: 2, activity: 1 }], interventions });
  const { id } = readPosts(dir).find(({ title }) => title === 'Ferries');
  rewriteEvents(dir, (events) => {
    const agents = events.filter(({ type }) => type === 'joined').map(({ agent }) => agent);
    const { at } = events.findLast(({ type }) => type === 'session');
    const chain = Array.from({ length: DEPTH }, (_, n) => ({
      ...{ type: 'comment', agent: agents[n % 2], at, body: `Reply ${n}` },
      ...{ id: idOf('deep', n), parent: n === 0 ? id : idOf('deep', n - 1) },
    }));
    return events.slice(0, -1).concat(chain, events.at(-1));
  });
  const shown = await stoa(['show', dir, '--post', id]);
  expect(shown.stdout).toContain(`Reply ${DEPTH - 1}`);
  expect(shown.stdout.length).toBeLessThan(200 * DEPTH);
  for (const args of [
    ['metrics', dir],
    ['export', dir, '--format', 'csv', ...out()],
    ['export', dir, '--format', 'gexf', ...out()],
    ['resume', dir, '--ticks', '3'],
  ]) {
    const { status, stderr } = await stoa(args);
    expect(status, stderr).toBe(0);
  }
});

test('no command lets a control character from a run reach the terminal', async () => {
  const publisher = { schedule: '0 * * * *' };
  const cohorts = [
    { name: 'residents', generate: 3, activity: 1, offline: { proposing: 0.5 } },
    { name: 'brands', kind: 'publisher', generate: 1, publisher },
  ];
  const scenario = { ticks: 3, cohorts, interventions: [{ post: { title: 'Ferries' } }] };
  const [{ dir }, other] = [await run(scenario), await run(scenario)];
  const agent = `ada${ESCAPES.trim()}`;
  renameAgents(dir, [agent]);
  const TEXTS = ['title', 'body', 'memory', 'identity', 'reason', 'topic'];
  const tainted = (key, value) => (TEXTS.includes(key) && typeof value === 'string' ? ESCAPES + value : value);
  rewriteEvents(dir, (events) => JSON.parse(JSON.stringify(events), tainted));
  const [{ id }] = readPosts(dir);
  const input = `agents\nuse ${agent}\nstate\nsoul\nmemory\nfeed\nread ${id}\nprompt\ndrafts\nproposals\nask Why?\nstep\nsession\n`;
  for (const args of [
    ['resume', dir, '--ticks', '4'],
    ['show', dir],
    ['show', dir, '--json'],
    ['show', dir, '--post', id],
    ['show', dir, '--agent', agent],
    ['show', dir, '--agent', 'nobody'],
    ['drafts', dir],
    ['diff', dir, other.dir],
    ['replay', dir],
    ['metrics', dir],
    ['ask', dir, '--agent', agent, 'Why?'],
    ['repl', dir],
    ['souls', 'check', join(dir, 'agents')],
    ['mine', dir, '--subject', agent, ...out()],
  ]) {
    const { stdout, stderr } = await stoa(args, { input });
    expect(stdout + stderr, args.join(' ')).toMatch(/^(?:[\n\t]|[^\p{Cc}\u202e])+$/u);
    expect(stderr).not.toContain('    at ');
  }
});

test.each(['talk.txt', 'mail.eml', 'mail.mbox'])('a huge %s is refused by "stoa mine"', async (name) => {
  const path = join(folder({ [name]: '' }), name);
  truncateSync(path, 2e9);
  const { status, stderr } = await stoa(['mine', path, '--subject', 'Ada', ...out()]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('over the limit')]);
});

test('the REPL keeps the working copy of an agent called ../../x in its scratch folder', async () => {
  const { dir } = await run({ ticks: 1, cohorts: [{ generate: 1, activity: 1 }] });
  renameAgents(dir, ['../../x']);
  const { stdout, stderr } = await stoa(['repl', dir], { input: 'soul\n' });
  expect([stdout, stderr]).toEqual([expect.stringContaining(join('edit', 'x', 'SOUL.md')), '']);
});
