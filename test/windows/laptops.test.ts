// What Stoa must do on Windows and macOS, beyond what the tests of runs show when they run under the imitation.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lockFolder } from '../../sim/store/lock.js';
import { experiment, exportRun, fork, replay, replayExperiment, report, resume } from '../../study/index.js';
import { folder, MAIN, run, stoa } from '../support/runs.js';

const SMALL = { ticks: 1, cohorts: [{ generate: 3, activity: 1 }] };
const SOUL = '## Identity\n\nA baker.\n';
const study = (scenario) =>
  experiment({ scenario, seeds: 1, arms: { a: {}, b: { feed: 'new' } } }, { out: join(folder(), 'study'), workers: 1 });

/** Has a thread hold a file open for a moment, as a virus scanner does. */
async function scanned(path) {
  const script = `const fs = require('node:fs'), { workerData, parentPort } = require('node:worker_threads');
    const file = fs.openSync(workerData, 'r'); parentPort.postMessage(''); setTimeout(() => fs.closeSync(file), 1500);`;
  await once(new Worker(script, { eval: true, workerData: path }), 'message');
}

test('a run, a report and an export wait for a file that another reader has open', async () => {
  const { dir } = await run(SMALL);
  await scanned(join(dir, 'run.json'));
  expect(await resume(dir, { ticks: 2 })).toMatchObject({ status: 'done', ticks: 2 });
  const { file } = await report(dir);
  await scanned(file);
  expect((await report(dir)).file).toBe(file);
  const out = join(folder(), 'tables');
  await exportRun(dir, { out });
  await scanned(join(out, 'posts.csv'));
  expect((await exportRun(dir, { out, force: true })).ticks).toBe(2);
});

test('agents whose names Windows forbids, or cannot tell apart, each get a folder', async () => {
  const souls = Object.fromEntries(['con', 'Ada', 'ADA', 'at 12:30', 'etc.'].map((name) => [name, SOUL]));
  const { dir } = await run({ ticks: 1, cohorts: [{ name: 'aux', souls, activity: 1 }] });
  expect(readdirSync(join(dir, 'agents')).sort()).toEqual(['ADA-2', 'Ada', 'at-12-30', 'con_', 'etc']);
  expect((await replay(dir)).mismatch).toBeUndefined();
});

test('a fork cannot go inside its parent by another spelling of its name', async () => {
  const { dir } = await run(SMALL);
  await expect(fork(dir, { at: 0, out: join(dir, '../RUN/fork') })).rejects.toThrow('inside its parent');
});

test('a lock whose process id has gone to a later process is void', async () => {
  const { dir } = await run(SMALL);
  const other = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  onTestFinished(() => void other.kill('SIGKILL'));
  const unlock = lockFolder(dir);
  const [, place] = readdirSync(dir)
    .find((name) => name.startsWith('lock-'))
    .split('-');
  unlock();
  const lockAt = (time) => join(dir, `lock-${place}-${other.pid}-${time}-a`);
  const now = Date.now();
  writeFileSync(lockAt(now), '');
  await expect(resume(dir)).rejects.toThrow(`in use by process ${other.pid}`);
  renameSync(lockAt(now), lockAt(now - 3_600_000));
  expect((await resume(dir)).status).toBe('done');
});

test('a run and an experiment replay after a checkout by a git that writes CRLF', async () => {
  for (const [{ dir }, check] of [
    [await run(SMALL), replay],
    [await study(SMALL), replayExperiment],
  ]) {
    writeFileSync(join(dir, 'notes.txt'), 'a\n');
    const git = (...args) => execFileSync('git', ['-c', 'core.autocrlf=true', ...args], { cwd: dir, stdio: 'pipe' });
    const copy = folder();
    git('init');
    git('add', '.');
    git('checkout-index', '--all', `--prefix=${copy}/`);
    expect(String(execFileSync('cat', [join(copy, 'notes.txt')]))).toBe('a\r\n');
    expect((await check(copy)).mismatch).toBeUndefined();
  }
});

test('they replay once macOS has split the accents in their names, and Finder has looked at them', async () => {
  const scenario = { ticks: 1, cohorts: [{ souls: { Émile: SOUL, Zoe: SOUL } }] };
  for (const [{ dir }, inputs, check] of [
    [await run(scenario), 'inputs', replay],
    [await study(scenario), 'inputs/a', replayExperiment],
  ]) {
    const souls = join(dir, inputs, 'souls/residents');
    renameSync(join(souls, 'Émile'), join(souls, 'Émile'.normalize('NFD')));
    for (const name of ['.DS_Store', '._Zoe']) writeFileSync(join(souls, name), 'x');
    expect((await check(dir)).mismatch).toBeUndefined();
  }
});

test.each([
  ['my run', '"my run"'],
  ["Ada's $HOME", "'Ada''s $HOME'"],
])('a printed command quotes %s for the shells of Windows', async (out, quoted) => {
  const { stdout, stderr } = await stoa(['run', '--agents', '2', '--ticks', '1', '--out', out]);
  expect(stdout + stderr).toContain(`stoa report ${quoted}`);
});

test('Ctrl-C, which the console gives to both, pauses a run that has a second process for a larger heap', async () => {
  const out = join(folder(), 'run');
  const args = ['run', '--agents', '60000', '--activity', '0.001', '--ticks', '100000', '--out', out];
  const env = { ...process.env, NODE_OPTIONS: `${process.env.NODE_OPTIONS} --max-old-space-size=48` };
  const child = spawn(process.execPath, [MAIN, ...args], { env, detached: true, stdio: 'ignore' });
  await vi.waitUntil(() => existsSync(join(out, 'run.json')), { timeout: 120_000 });
  process.kill(-child.pid, 'SIGINT');
  expect(await once(child, 'exit')).toEqual([3, null]);
});
