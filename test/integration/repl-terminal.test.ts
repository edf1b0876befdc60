import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { replay } from '../../study/index.js';
import { fileOf, scenarioOn } from '../support/repl.js';
import { folder, MAIN, records, stoa } from '../support/runs.js';
import { HAIKU, serve } from '../support/scripted.js';

const [UP, CTRL_C, CTRL_D] = ['\x1b[A', '\x03', '\x04'];
const PROMPT = /t\d+ \w+> $/;

/** The REPL in a pseudo-terminal. `press` gives what it prints up to `awaited`. */
async function atTerminal(args, env) {
  const command = [process.execPath, MAIN, 'repl', ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    env: { ...process.env, TERM: 'xterm', XDG_CACHE_HOME: folder(), ...env },
  });
  onTestFinished(() => void child.kill());
  const closed = once(child, 'close');
  let printed = '';
  child.stdout.on('data', (data) => {
    printed += data;
  });
  async function press(keys, awaited = new RegExp(`\n.*${PROMPT.source}`)) {
    printed = '';
    child.stdin.write(keys);
    await vi.waitFor(() => expect(stripVTControlCharacters(printed)).toMatch(awaited), { timeout: 60_000 });
    return stripVTControlCharacters(printed);
  }
  await press('');
  return { press, leave: async (keys) => child.stdin.write(keys) && (await closed)[0] };
}

// The flags of `script` are those of util-linux.
describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('what was typed can be recalled the next time', async () => {
    const env = { XDG_CACHE_HOME: folder() };
    const first = await atTerminal(['--agents', '2'], env);
    await first.press('help cast_vote\r');
    expect(await first.leave(CTRL_D)).toBe(0);
    const second = await atTerminal(['--agents', '2'], env);
    expect(await second.press(`${UP}\r`, /call cast_vote/)).toContain('cast_vote: Vote');
    const file = join(env.XDG_CACHE_HOME, 'stoa/repl-history');
    expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['help cast_vote\n', 0o600]);
  });

  test('leaving with unsaved work warns first, also on Ctrl-D, and not once it is saved', async () => {
    const { press, leave } = await atTerminal(['--agents', '2'], {});
    await press('reply No.\r');
    expect(await press(CTRL_D)).toContain('Not saved: 1 change of yours.');
    await press('state\r');
    expect(await press('quit\r')).toContain('Not saved');
    const dir = join(folder(), 'kept');
    await press(`save ${dir}\r`);
    expect([await leave('quit\r'), records(dir, 'inputs.ndjson').length]).toEqual([0, 1]);
  });

  test('until asks before it pays for more ticks, and Ctrl-C is a no', async () => {
    const { flags, env } = await serve();
    const { press, leave } = await atTerminal([fileOf({ ...scenarioOn(HAIKU), ticks: 4 }), ...flags], env);
    const asked = /Go on\? \[y\/N\] $/;
    await press('until failure\r', asked);
    expect(await press(CTRL_C)).toMatch(/Tick 1 of 4.*Not reached/s);
    await press('continue\r', asked);
    expect(await press('y\r')).toContain('The run is over');
    expect(await press('quit\r')).toMatch(/Not saved: \d+ replies of the model/);
    expect(await leave('quit\r')).toBe(0);
  });
});

describe('a script', () => {
  const scenario = () => fileOf(scenarioOn('offline'));

  test.each([
    ['state', 0],
    ['stpe', 2],
    ['until failure', 1],
  ])('with --strict and "%s" exits %i', async (line, expected) => {
    const env = { XDG_CACHE_HOME: folder() };
    const { status, stdout, stderr } = await stoa(['repl', scenario(), '--strict'], {
      input: `# First.\n${line}\ncost`,
      env,
    });
    expect([status, stdout.includes('> cost'), stderr.includes('stops at line 2')]).toEqual([
      expected,
      expected === 0,
      expected > 0,
    ]);
    expect(existsSync(join(env.XDG_CACHE_HOME, 'stoa'))).toBe(false);
  });

  test.each([
    ['--strict stops', ['--strict'], 'round\nstpe\nsave kept', 2],
    ['ends without a save', [], 'round', 0],
  ])('that %s keeps the replies that it paid for, and buys no more', async (_, strict, input, exit) => {
    const { server, flags, env } = await serve();
    const cwd = folder();
    const { status, stderr } = await stoa(['repl', fileOf(scenarioOn(HAIKU)), ...strict, ...flags], {
      input,
      env,
      cwd,
    });
    expect([status, stderr]).toEqual([exit, expect.stringContaining('stoa repl runs/repl')]);
    const taped = records(join(cwd, 'runs/repl'), 'tape.ndjson');
    expect([taped.length, taped.some(({ purpose }) => purpose === 'act')]).toEqual([server.attempts.length, true]);
    expect(await replay(join(cwd, 'runs/repl'))).toMatchObject({ ticks: 0, mismatch: undefined });
  });

  test('that pauses under --strict exits 3', async () => {
    const { flags, env } = await serve();
    const { status } = await stoa(['repl', fileOf(scenarioOn(HAIKU)), '--strict', '--budget', '0.00001', ...flags], {
      input: 'round',
      env,
    });
    expect(status).toBe(3);
  });

  test('that ends with unsaved work says so', async () => {
    const { status, stderr } = await stoa(['repl', scenario()], { input: 'reply No.' });
    expect([status, stderr]).toEqual([0, expect.stringContaining('Not saved: 1 change of yours.')]);
  });
});
