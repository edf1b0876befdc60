import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { eagerScript, INTERVIEW } from '../support/mining.js';
import { folder, MAIN, records, stoa } from '../support/runs.js';
import { crowd, serve } from '../support/scripted.js';

const SCENARIO = crowd(2, { rounds: 5 });
const FILES = {
  'scenario.json': JSON.stringify(SCENARIO),
  'study.json': JSON.stringify({ scenario: SCENARIO, seeds: 1, arms: { hot: {}, new: { feed: 'new' } } }),
  'labels.json': JSON.stringify([{ name: 'tone', of: 'posts', question: 'How hostile is it?', scale: [1, 5] }]),
  'plugin.mjs': 'export default {};',
  'talk.md': INTERVIEW,
};

describe('the command that is offered', () => {
  test.each([
    ['run', ['scenario.json']],
    ['experiment', ['study.json', '--workers', '0', '--no-transcripts']],
    ['label', ['earlier', '--labels', 'labels.json']],
  ])('after "%s" has used up --max-calls gets past that limit', async (name, args) => {
    const [{ flags, env }, cwd] = [await serve(), folder(FILES)];
    if (name === 'label')
      await stoa(['run', '--agents', '6', '--ticks', '2', '--activity', '1', '--out', 'earlier'], { cwd });
    const paused = await stoa([name, ...args, '--model', 'openai/unpriced', '--max-calls', '1', ...flags], {
      cwd,
      env,
    });
    expect(paused.status).toBe(3);
    const words = /To go on:\n {2}stoa (.*)/.exec(paused.stderr)[1].split(' ');
    expect(await stoa(words, { cwd, env })).toMatchObject({ status: 0 });
  });

  test('after a resume names the plugins, as it does after a run', async () => {
    const cwd = folder(FILES);
    await stoa(['run', 'scenario.json', '--plugin', 'plugin.mjs', '--out', 'run'], { cwd });
    const { stdout } = await stoa(['resume', 'run', '--ticks', '2', '--plugin', 'plugin.mjs'], { cwd });
    expect(stdout).toContain('stoa repl run --at 0 --plugin plugin.mjs');
  });
});

describe.each([
  ['run', ['scenario.json'], undefined],
  ['mine', ['talk.md', '--subject', 'Ada'], eagerScript],
])('"%s" tapes the call in flight and exits 3', (name, args, model) => {
  test.each([
    ['on SIGTERM', ['SIGTERM']],
    ['on a Ctrl-C that its parent passes on too', ['SIGINT', 'SIGINT']],
  ])('%s', async (_, signals) => {
    const unsent = [...signals];
    async function fault() {
      for (const signal of unsent.splice(0)) {
        child.kill(signal);
        await sleep(30);
      }
    }
    const { server, flags, env, options } = await serve({ fault, ...(model && { model }) });
    const cwd = folder(FILES);
    const child = spawn(process.execPath, [MAIN, name, ...args, '--model', options.model, '--out', 'out', ...flags], {
      cwd,
      env: { ...process.env, ...env },
      stdio: 'ignore',
    });
    expect(await once(child, 'close')).toEqual([3, null]);
    expect(records(join(cwd, 'out'), 'tape.ndjson')).toHaveLength(server.requests.length);
  });
});
