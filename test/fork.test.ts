import { chmodSync, existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bundledConstitution } from '../constitution/gate.js';
import { ask, diff, fork, generateSouls, readSessions, replay, resume } from '../study/index.js';
import { folder, records, run, stoa } from './support/runs.js';
import {
  changeManifest,
  contentsOf,
  EARLIER,
  forgeRecords,
  manifestOf,
  mockModel,
  rewrite,
  SMALL,
} from './support/saved.js';
import { serve } from './support/scripted.js';

const parentRun = (scenario = {}) => run({ ...SMALL, ...scenario }, mockModel().options);
const forked = (dir, options) => fork(dir, { out: join(folder(), 'fork'), ...options });
const paidFor = (dir) => records(dir, 'tape.ndjson').filter(({ inherited }) => !inherited);
const headAt = (dir, ticks) => records(dir).find((event) => event.type === 'commit' && event.ticks === ticks).hash;
const HIDDEN = { hideScores: true };

describe('an unchanged fork', () => {
  test("has its parent's digest, with no key and no call", async () => {
    const { server, options } = await serve();
    const { dir, digest, modelCalls } = await run({ ticks: 2, cohorts: [{ generate: 3, activity: 1 }] }, options);
    const { status, json } = await stoa([
      'fork',
      dir,
      '--at',
      '1',
      '--base-url',
      server.url,
      '--out',
      'fork',
      '--json',
    ]);
    expect(status).toBe(0);
    expect(json).toMatchObject({ status: 'done', digest, modelCalls, reusedCalls: modelCalls, costUsd: 0 });
    expect(server.attempts).toHaveLength(modelCalls);
  });

  test("has it from every tick, the parent's first and last too", async () => {
    const { dir, digest } = await parentRun();
    for (const at of [0, 2, 3]) expect((await forked(dir, { at })).digest).toBe(digest);
  });

  test('pauses at once if it has no model and the tape has a gap, and resumes with one', async () => {
    const { dir, digest } = await parentRun();
    forgeRecords(dir, 'tape.ndjson', (all) => all.slice(0, -1));
    const paused = await forked(dir, { at: 1 });
    expect(paused.pause).toEqual({ kind: 'key', message: expect.stringContaining('The tape has no reply') });
    const { options, requests } = mockModel();
    expect((await resume(paused.dir, options)).digest).toBe(digest);
    expect(requests).toHaveLength(1);
  });
});

describe('a changed fork', () => {
  test('pays nothing for its past, leaves its parent alone and outlives it', async () => {
    const parent = await parentRun();
    const before = contentsOf(parent.dir);
    const { options, requests } = mockModel();
    const child = await forked(parent.dir, { at: 2, with: 'hideScores: true', ...options });
    expect(headAt(child.dir, 2)).toBe(headAt(parent.dir, 2));
    expect(requests.length).toBeGreaterThan(0);
    expect(paidFor(child.dir).map(({ tick }) => tick)).toEqual(requests.map(() => 2));
    expect(child.reusedCalls).toBe(child.modelCalls - requests.length);
    expect(child.costUsd).toBeCloseTo(requests.length * 0.0015, 9);
    expect(contentsOf(parent.dir)).toEqual(before);

    rmSync(parent.dir, { recursive: true });
    expect(await replay(child.dir)).toMatchObject({ digest: child.digest, mismatch: undefined });
    expect((await forked(child.dir, { at: 0 })).digest).toBe(child.digest);
  });

  test('with one changed soul asks again for that agent first, and for no unchanged request', async () => {
    const souls = join(folder(), 'souls');
    await generateSouls({ out: souls, count: 3 });
    const parent = await parentRun({ waves: 1, cohorts: [{ souls, activity: 1, rounds: 1, model: 'mock' }] });
    const { agent } = records(parent.dir).find(({ type }) => type === 'joined');
    rewrite(souls, `${agent}/SOUL.md`, (text) => text.replace('## Voice\n\n', '## Voice\n\nI speak of owls. '));
    const child = await forked(parent.dir, { at: 1, with: { cohorts: [{ souls }] }, ...mockModel().options });
    rmSync(souls, { recursive: true });
    const firstAsked = paidFor(child.dir).filter(({ tick, round }) => tick === 1 && round === 0);
    expect(firstAsked.map((entry) => entry.agent)).toEqual([agent]);
    expect(readSessions(child.dir, agent).map(({ turns }) => turns[0].content.includes('owls'))).toEqual([
      false,
      true,
      true,
    ]);
    expect((await replay(child.dir)).mismatch).toBeUndefined();
  });

  test('puts another constitution into every prompt from its tick on', async () => {
    const charter = readFileSync(bundledConstitution(), 'utf8').replace(/^#+ Preamble.*\n/m, '$&\nOwls come first.\n');
    const files = folder({ 'charter.md': charter, 'changes.yaml': 'constitution: ./charter.md\n' });
    const { options, requests } = mockModel();
    const child = await forked((await parentRun()).dir, { at: 1, with: join(files, 'changes.yaml'), ...options });
    rmSync(files, { recursive: true });
    expect(new Set(requests.map(({ prefix }) => prefix.system.includes('Owls come first.')))).toEqual(new Set([true]));
    expect(new Set(paidFor(child.dir).map(({ tick }) => tick))).toEqual(new Set([1, 2]));
    expect((await replay(child.dir)).mismatch).toBeUndefined();
  });

  test('that only adds ticks equals the longer run', async () => {
    const longer = await forked((await parentRun()).dir, { at: 3, with: { ticks: 4 }, ...mockModel().options });
    expect(longer.digest).toBe((await parentRun({ ticks: 4 })).digest);
  });

  test('can be forked again, before or after its own change, which it keeps', async () => {
    const { options } = mockModel();
    const [{ dir }, quiet] = [await parentRun(), { cohorts: [{ activity: 0 }] }];
    const brief = { cohorts: [{ rounds: 1 }] };
    const early = await forked(dir, { at: 1, with: brief, ...options });
    const late = await forked(dir, { at: 2, with: quiet, ...options });
    const one = await forked(early.dir, { at: 2, with: quiet, ...options });
    const other = await forked(late.dir, { at: 1, with: brief, ...options });
    expect(other.digest).toBe(one.digest);
    expect([early.digest, late.digest]).not.toContain(one.digest);
    expect((await replay(other.dir)).mismatch).toBeUndefined();
  });
});

describe('any fork', () => {
  test('with resample asks every later request again, and no earlier one', async () => {
    const parent = await parentRun();
    const { options, requests } = mockModel('another day');
    const child = await forked(parent.dir, { at: 2, resample: true, ...options });
    const past = records(parent.dir, 'tape.ndjson').filter(({ tick }) => tick < 2).length;
    expect([child.reusedCalls, requests.length]).toEqual([past, child.modelCalls - past]);
    expect(diff(parent.dir, child.dir).firstDifference.tick).toBe(2);
  });

  test('records the release that ran it, and not one that later took its parent over', async () => {
    const { dir } = await parentRun();
    const { release, behaviour, node } = manifestOf(dir);
    changeManifest(dir, {
      behaviour: EARLIER.behaviour,
      changes: [{ release, behaviour, node, plugins: [], from: 2 }],
    });
    const child = await forked(dir, { at: 1, ...mockModel().options });
    expect(manifestOf(child.dir).changes).toMatchObject([{ behaviour, from: 1 }]);
  });

  test('of a read-only parent can be written to', async () => {
    const { dir } = await parentRun();
    for (const file of Object.keys(contentsOf(dir))) chmodSync(join(dir, file), 0o444);
    const child = await forked(dir, { at: 2 });
    const readOnly = Object.keys(contentsOf(child.dir)).filter(
      (file) => !(statSync(join(child.dir, file)).mode & 0o200),
    );
    expect(readOnly).toEqual([]);
  });

  test('is refused before it writes anything, if its tick, changes or folder are wrong', async () => {
    const { dir } = await parentRun();
    const [before, out, alias] = [contentsOf(dir), join(folder(), 'fork'), join(folder(), 'alias')];
    symlinkSync(dir, alias);
    const refusals = [
      [{ at: 4 }, 'Choose one from 0 to 3'],
      [{ with: 'hideScore: true' }, 'Did you mean "hideScores"?'],
      [{ with: { tickMinutes: 5 } }, 'cannot change "tickMinutes"'],
      [{ at: 3, with: HIDDEN }, 'no tick would run'],
      [{ with: HIDDEN }, 'there is no model "mock"'],
      [{ out: dir }, 'already holds a run'],
      [{ out: join(dir, '..fork') }, 'inside its parent'],
      [{ out: join(alias, 'deep/fork') }, 'inside its parent'],
    ];
    for (const [options, message] of refusals)
      await expect(fork(dir, { at: 1, out, ...options })).rejects.toThrow(message);
    expect([existsSync(out), contentsOf(dir)]).toEqual([false, before]);
  });
});

describe('diff', () => {
  test('gives the first event that differs, the spread by tick and the counts side by side', async () => {
    const parent = await parentRun();
    const child = await forked(parent.dir, { at: 1, resample: true, ...mockModel('another day').options });
    const [ours, theirs] = [records(parent.dir), records(child.dir)];
    const line = ours.findIndex(({ hash }, index) => hash !== theirs[index].hash) + 1;
    const { identical, firstDifference, diverged, metrics } = diff(parent.dir, child.dir);
    expect({ identical, firstDifference }).toMatchObject({ identical: false, firstDifference: { line, tick: 1 } });
    expect(diverged.map(({ tick, agents }) => [tick, agents > 0])).toEqual([
      [0, false],
      [1, true],
      [2, true],
    ]);
    expect(metrics).toContainEqual({ metric: 'comments', values: [parent.comments, child.comments] });
    expect((await stoa(['diff', parent.dir, child.dir])).stdout).toContain(`on line ${line}, in tick 1`);
  });

  test('knows identical runs, and one that only goes on longer', async () => {
    const [short, long] = [await parentRun(), await parentRun({ ticks: 4 })];
    expect(diff(short.dir, short.dir)).toMatchObject({ identical: true, firstDifference: undefined });
    const { firstDifference, diverged } = diff(short.dir, long.dir);
    expect(firstDifference).toMatchObject({ line: records(short.dir).length + 1, tick: 3 });
    expect([firstDifference.events[0], diverged.at(-1)]).toEqual(['the end of the journal', { tick: 2, agents: 0 }]);
  });
});

test('ask puts its question to the agent as it was at a tick, and changes nothing', async () => {
  const { dir } = await parentRun();
  const before = contentsOf(dir);
  const { agent, memory } = records(dir).findLast(({ type }) => type === 'memory');
  const { options, requests } = mockModel();
  const answer = await ask(dir, 'Whom do you trust?', { agent, ...options });
  await ask(dir, 'Whom do you trust?', { agent, at: 0, ...options });
  expect(answer).toMatchObject({ agent, answer: expect.stringMatching(/\w/), ticks: 3, costUsd: 0.0015 });
  expect(requests[0].turns.at(-1).content).toContain('Whom do you trust?');
  expect(requests.map(({ turns }) => turns[0].content.includes(memory.trim().split('\n').at(-1)))).toEqual([
    true,
    false,
  ]);
  await expect(ask(dir, 'Hello?', { agent: `${agent}x`, ...options })).rejects.toThrow(`Did you mean "${agent}"?`);
  expect(contentsOf(dir)).toEqual(before);
});
