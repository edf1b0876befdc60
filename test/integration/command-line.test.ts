import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder, records, run, stoa } from '../support/runs.js';

describe('stoa run', () => {
  test('ends with a summary whose suggestions work', async () => {
    const cwd = folder();
    const { status, stdout } = await stoa(['run', '--ticks', '6'], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^Done: 24 agents, 6 ticks, in runs.run\n[\s\S]*Liveliest thread[\s\S]*no evidence about language models/,
    );
    const suggestions = [...stdout.matchAll(/^ {2}stoa (.*?) {2}/gm)].map((match) =>
      match[1].match(/'.*'|\S+/g).map((word) => word.replaceAll("'", '')),
    );
    expect(suggestions.length).toBeGreaterThan(2);
    for (const result of await Promise.all(suggestions.map((args) => stoa(args, { cwd })))) {
      expect(result).toMatchObject({ status: 0, stderr: '' });
    }
    expect((await stoa(['run', 'my-study/scenario.yaml', '--ticks', '1', '--json'], { cwd })).json.agents).toBe(24);
  });

  test('prints the agreed fields with --json, and they match the journal', async () => {
    const { json, stdout } = await stoa(['run', '--agents', '9', '--ticks', '4', '--activity', '0.8', '--json']);
    const count = (type) => records(json.dir).filter((event) => event.type === type).length;
    expect(stdout.trim().split('\n')).toHaveLength(1);
    expect(json).toMatchObject({
      ...{ status: 'done', digest: records(json.dir).at(-1).hash, agents: 9, ticks: 4, costUsd: 0, reusedCalls: 0 },
      ...{ sessions: count('session'), failedSessions: 0, posts: count('post'), comments: count('comment') },
    });
    expect(json.votes).toBeGreaterThan(0);
    expect(json.modelCalls).toBeGreaterThanOrEqual(2 * json.sessions);
  });

  test('exits 2 on bad input, with a remedy and no stack trace', async () => {
    const cwd = folder({
      'souls/a/SOUL.md': Buffer.from([0xff, 0xfe, 0x41]),
      'charter.md': '# C\n\n## Preamble\n\nWe.',
      'old/run.json': '{}',
    });
    const cases = [
      [['run', 'missing.yaml'], 'missing.yaml: no such file'],
      [['run', '--souls', 'souls'], 'SOUL.md: this is not UTF-8'],
      [['run', '--constitution', 'charter.md'], 'Article I is missing'],
      [['run', '--model', 'anthropic/claude-haiku-5-5'], 'ANTHROPIC_API_KEY is not set'],
      [['run', '--out', 'old'], 'already holds a run'],
      [['run', '--out', 'charter.md'], 'this is a file'],
      [['run', '--ticks', '1.5'], 'Give a whole number'],
      [['rnu'], 'Did you mean run?'],
    ];
    const results = await Promise.all(cases.map(([args]) => stoa(args, { cwd })));
    for (const [index, { status, stdout, stderr }] of results.entries()) {
      expect({ status, stdout, stderr }).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining(cases[index][1]),
      });
      expect(stderr).not.toMatch(/^\s+at /m);
    }
    expect(readdirSync(cwd).sort()).toEqual(['charter.md', 'old', 'souls']);
  });

  test("keeps an agent's control characters from the terminal", async () => {
    const cwd = folder({ 's/a.md': '# a\n\n## Interests\n\n- red \u001b[31m\u009b\u202ealert' });
    const { stdout } = await stoa(['run', '--souls', 's', '--ticks', '5', '--activity', '1'], { cwd });
    expect(stdout).toContain('alert');
    for (const char of ['\u001b', '\u009b', '\u202e']) expect(stdout).not.toContain(char);
  });
});

describe('the run folder', () => {
  test('holds the inputs as they were, reads no other file, and its agents run again', async () => {
    const text = '# Odd One\r\n\r\n## BounDaries\r\nNever rhyme.\r\n## Quirks\r\nCounts stairs.';
    const souls = folder({
      'odd/SOUL.md': text,
      'odd/MEMORY.md': 'The password was swordfish.',
      'odd/key.pem': 'secret',
    });
    const first = await run({ ticks: 3 }, { souls, activity: 1 });
    const stored = join(first.dir, 'inputs/souls/residents/odd');
    expect(readdirSync(stored).sort()).toEqual(['MEMORY.md', 'SOUL.md']);
    expect(readFileSync(join(stored, 'SOUL.md'), 'utf8')).toBe(text);
    const second = await run({ ticks: 1 }, { souls: join(first.dir, 'agents'), activity: 1 });
    const [{ turns }] = records(second.dir, 'transcripts/tick-000000.ndjson.gz');
    for (const kept of ['Odd One', 'Never rhyme.', 'Counts stairs.', 'swordfish', 'Lately'])
      expect(turns[0].content).toContain(kept);
  });
});

describe('stoa souls', () => {
  test('generates the souls that a run would, and checks them', async () => {
    const cwd = folder({ 'odd/a.md': '# a\n\n## Identity\n\nTerse.' });
    await stoa(['souls', 'generate', '--count', '5', '--seed', '9', '--out', 'made'], { cwd });
    const [made, odd, again, generated] = await Promise.all([
      stoa(['souls', 'check', 'made'], { cwd }),
      stoa(['souls', 'check', 'odd'], { cwd }),
      stoa(['souls', 'generate', '--count', '5', '--seed', '9', '--out', 'made'], { cwd }),
      run({ seed: 9, ticks: 1 }, { agents: 5, activity: 1 }),
    ]);
    expect(made.stdout).toBe('5 souls loaded, with no warnings.\n');
    expect(odd).toMatchObject({ status: 0, stdout: expect.stringMatching(/a\.md.*community/) });
    expect(again.status).toBe(2);
    expect(readdirSync(join(generated.dir, 'agents')).sort()).toEqual(readdirSync(join(cwd, 'made')).sort());
  });
});
