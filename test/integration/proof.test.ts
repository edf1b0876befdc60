// Exit 0 from `stoa replay` means that every number was computed again. Each forgery here mends the hashes that it breaks.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { lockFolder } from '../../sim/store/lock.js';
import { experiment, fork, label, methods, readMetrics, replay, replayExperiment, resume } from '../../study/index.js';
import { blog } from '../support/microblog.js';
import { folder, run, stoa } from '../support/runs.js';
import {
  changeManifest,
  copyOf,
  EARLIER,
  forge,
  forgeRecords,
  forgeUnderHead,
  manifestOf,
  mockModel,
} from '../support/saved.js';
import { crowd } from '../support/scripted.js';

const TONE = { name: 'tone', of: 'posts', question: 'How hostile is it?', scale: [1, 5] };
const BRIEF = { rounds: 1, closing: false };
const exitOf = async (dir, ...flags) => (await stoa(['replay', dir, ...flags])).status;
const designOf = (dir) => JSON.parse(readFileSync(join(dir, 'experiment.json'), 'utf8')).design;
const study = (design, options = {}) =>
  experiment(
    { scenario: crowd(3, BRIEF), seeds: 2, ...design },
    { out: join(folder(), 'study'), workers: 0, ...options },
  );

describe('an edited journal', () => {
  test.each([
    ['this release', {}, 1],
    ['a behaviour that no release had', { behaviour: '0123456789abcdef' }, 1],
    ['an earlier release', EARLIER, 4],
    ['a later release', { release: '99.0.0', behaviour: '0123456789abcdef' }, 4],
  ])('that claims %s is not proven', async (_, claim, exit) => {
    const { dir } = await run(blog({ ticks: 1 }));
    forge(dir, 'post', { body: 'Never written.' });
    changeManifest(dir, claim);
    const { status, stderr } = await stoa(['replay', dir]);
    expect([status, stderr.includes('Replay it with release')]).toEqual([exit, exit === 4]);
  });
});

test("an earlier release's run is proven only while its transcripts follow too", async () => {
  const { dir } = await run(blog({ ticks: 2 }));
  changeManifest(dir, EARLIER);
  expect(await replay(dir)).toMatchObject({ mismatch: undefined, unchecked: [] });
  forgeRecords(dir, 'transcripts/tick-000001.ndjson.gz', (all) => all.map((each) => ({ ...each, exposures: [] })));
  expect(await replay(dir)).toMatchObject({ mismatch: undefined, unchecked: ['transcripts and probes'] });
});

test('the claims of run.json are checked, or named as unchecked', async () => {
  const { dir } = await run(crowd(2, { ...BRIEF, ticks: 2 }));
  const { scenario, totals } = manifestOf(dir);
  const claiming = (changes) => {
    const copy = copyOf(dir);
    changeManifest(copy, changes);
    return replay(copy);
  };
  expect((await claiming({ served: ['a-larger-model'] })).mismatch.message).toContain('served');
  expect((await claiming({ scenario: { ...scenario, ticks: 50 } })).mismatch.message).toContain('all 50 ticks');
  expect((await claiming({ status: 'running', totals: { ...totals, posts: 900 } })).unchecked).toEqual([
    'totals and agents',
  ]);
});

describe('added labels', () => {
  async function labelled() {
    const { dir } = await run(blog({ ticks: 3 }));
    await label(dir, { labels: [TONE] });
    const forged = (change, claim = {}) => {
      const copy = copyOf(dir);
      forgeUnderHead(join(copy, 'labels'), 'codings.ndjson', change, 'labels.json', 'codings');
      changeManifest(join(copy, 'labels'), claim, 'labels.json');
      return copy;
    };
    return { dir, forged };
  }
  const meanOf = async (dir) => (await readMetrics(dir, { names: ['label.tone.mean'] })).metrics['label.tone.mean'];

  test('fail once some are dropped, or a false one is put first', async () => {
    const { dir, forged } = await labelled();
    const withoutLow = forged((all) => all.filter(({ value }) => value > 2));
    const withoutLast = forged((all) => all.slice(0, -1));
    const doubled = forged((all) => [{ ...all[0], value: 9 }, ...all]);
    const { labels } = JSON.parse(readFileSync(join(dir, 'labels/labels.json'), 'utf8'));
    const asOfOld = forged((all) => all.slice(1), { labels: labels.map(({ label }) => ({ label })) });
    const exits = [];
    for (const each of [dir, withoutLow, withoutLast, doubled, asOfOld]) exits.push(await exitOf(each));
    expect([exits, await meanOf(withoutLow)]).toEqual([[0, 1, 1, 1, 1], null]);
  });

  test('that were edited hide behind no behaviour', async () => {
    const { forged } = await labelled();
    const edit = (all) => all.map((each) => ({ ...each, value: 5 }));
    expect(await exitOf(forged(edit, { behaviour: 'made-up' }))).toBe(1);
    expect(await exitOf(forged(edit, { behaviour: EARLIER.behaviour }))).toBe(4);
  });

  test('do not vanish with labels.json', async () => {
    const { dir } = await labelled();
    rmSync(join(dir, 'labels/labels.json'));
    expect(await exitOf(dir)).toBe(1);
    await expect(readMetrics(dir)).rejects.toThrow('labels.json: it is missing');
  });

  test('replay after the run has gone on, and have no value until the rest is coded', async () => {
    const { dir } = await labelled();
    await resume(dir, { ticks: 5 });
    expect([await exitOf(dir), await meanOf(dir)]).toEqual([0, null]);
    expect((await stoa(['label', dir])).stdout).toContain('give the label again');
    await label(dir, { labels: [TONE] });
    expect([await exitOf(dir), (await meanOf(dir)) >= 1]).toEqual([0, true]);
  });

  test('that a fork brings have no value until its past is coded too', async () => {
    const parent = await run(blog({ ticks: 3 }));
    const { dir } = await fork(parent.dir, { at: 1, with: { labels: [TONE] }, out: join(folder(), 'fork') });
    expect(await meanOf(dir)).toBeNull();
    await label(dir, { labels: [TONE] });
    await label(parent.dir, { labels: [TONE] });
    expect([await exitOf(dir), await meanOf(dir)]).toEqual([0, await meanOf(parent.dir)]);
  });

  test("cannot be given to one run while its experiment is busy, or by another coder than its siblings'", async () => {
    const { dir, runs } = await study({ scenario: blog({ ticks: 1 }), arms: { a: {} } });
    const unlock = lockFolder(dir);
    await expect(label(runs[0].dir, { labels: [TONE] })).rejects.toThrow('in use');
    unlock();
    await label(runs[0].dir, { labels: [TONE] });
    const other = { model: 'coder', models: { coder: { complete: vi.fn() } } };
    await expect(label(runs[1].dir, { labels: [TONE], ...other })).rejects.toThrow('another question or model');
  });
});

describe('an experiment', () => {
  const ARMS = { hot: {}, new: { feed: 'new', cohorts: [{ rounds: 2 }] } };

  test("fails once an arm's changes are edited, whatever is hashed again", async () => {
    const { dir } = await study({ arms: ARMS });
    const design = designOf(dir);
    const stating = (changes, statedHash) => {
      const copy = copyOf(dir);
      const arms = [design.arms[0], { ...design.arms[1], changes }];
      changeManifest(copy, { design: { ...design, arms, statedHash } }, 'experiment.json');
      return copy;
    };
    expect(await exitOf(stating({ ...ARMS.new, feed: 'top' }, design.statedHash))).toBe(1);
    expect((await replayExperiment(stating(ARMS.new))).mismatch).toBeUndefined();
    for (const changes of [
      { ...ARMS.new, feed: 'top' },
      { ...ARMS.new, hideScores: true },
      { feed: 'new' },
      {},
      { cohorts: 3 },
    ])
      expect((await replayExperiment(stating(changes))).mismatch?.message).toMatch(/state/);
  });

  test('states the changes that held, where a flag overrode them', async () => {
    const { dir, design } = await study({ arms: { a: {}, b: { ticks: 9, feed: 'new' } } }, { ticks: 2 });
    expect([design.arms[1].changes, await exitOf(dir)]).toEqual([{ ticks: 2, feed: 'new' }, 0]);
    expect(await methods(dir)).not.toContain('ticks: 9');
  });

  test('that release 0.2.0 left half done goes on, unless this release would not have made its runs', async () => {
    const design = { scenario: crowd(3, { ...BRIEF, ticks: 2, model: 'mock' }), seeds: 3, arms: { a: {} } };
    const { models } = mockModel().options;
    const { dir, wholeSeeds } = await study(design, { models, maxCalls: 9 });
    changeManifest(dir, { release: '0.2.0' }, 'experiment.json');
    for (const seed of readdirSync(join(dir, 'runs/a')))
      changeManifest(join(dir, 'runs/a', seed), { release: '0.2.0' });
    const misread = copyOf(dir);
    forge(join(misread, 'runs/a/seed-1'), 'joined', { memory: 'As another reader took it.' });
    const goOn = (out) => study(design, { models, out });
    expect([wholeSeeds, (await goOn(dir)).status, await exitOf(dir)]).toEqual([1, 'done', 0]);
    await expect(goOn(misread)).rejects.toThrow('Finish it with that release');
  });

  test("gives all arms the baseline's coder, and is proven so", async () => {
    const { models, prices } = mockModel().options;
    const scenario = { ...blog({ ticks: 1 }), labels: [TONE] };
    const { dir, design } = await study(
      { scenario, seeds: 1, arms: { a: {}, b: { cohorts: [{ model: 'mock' }] } } },
      { models, prices, keepGoing: true },
    );
    const coders = design.arms.map(({ scenario }) => [scenario.cohorts[0].model, scenario.labels[0].model]);
    expect([coders, await exitOf(dir)]).toEqual([
      [
        ['offline', 'offline'],
        ['mock', 'offline'],
      ],
      0,
    ]);
  });

  test("fails if a run with other souls stands in for an arm's", async () => {
    const withSoul = (text) =>
      crowd(undefined, { ...BRIEF, souls: folder({ 'ada/SOUL.md': `## Identity\n\n${text}\n` }) });
    const [honest, other] = [
      await study({ scenario: withSoul('Calm.'), seeds: 1, arms: { a: {} } }),
      await study({ scenario: withSoul('Angry.'), seeds: 1, arms: { a: {} } }),
    ];
    for (const part of ['runs', 'results.ndjson']) {
      rmSync(join(honest.dir, part), { recursive: true });
      cpSync(join(other.dir, part), join(honest.dir, part), { recursive: true });
    }
    changeManifest(honest.dir, { heads: undefined }, 'experiment.json');
    expect((await replayExperiment(honest.dir)).mismatch?.message).toContain('is not the run of the arm');
  });

  test('with a metric in SQL is not proven without DuckDB, and an edit of it fails with DuckDB', async () => {
    const { dir } = await study({ arms: ARMS, metrics: [{ name: 'n', sql: 'select count(*) from agents' }] });
    const edit = (all) =>
      all.map((each) => ({ ...each, runs: each.runs.map((one) => ({ ...one, metrics: { n: 9 } })) }));
    forgeRecords(dir, 'results.ndjson', edit, 'experiment.json');
    const hide = `const Module = require('node:module'); const find = Module._resolveFilename;
      Module._resolveFilename = (name, ...rest) => find.call(Module, name.replace('@duckdb/', '@absent/'), ...rest);`;
    const env = { NODE_OPTIONS: `--require ${join(folder({ 'hide.cjs': hide }), 'hide.cjs')}` };
    const plain = await stoa(['replay', dir, '--json'], { env });
    expect([plain.status, plain.json.unchecked, await exitOf(dir)]).toEqual([4, ['n'], 1]);
    expect(plain.stderr).toContain('npm install @duckdb/node-api');
  });
});

describe('a file that a plugin imports', () => {
  function project() {
    const dir = folder({
      'package.json': '{ "type": "module" }',
      'src/plugin.js': "import { size } from './parts/index.js';\nexport default { metrics: { size: () => size } };",
      'src/parts/index.js': "export * from '../../size.js';",
      'size.js': 'export const size = 6;',
      'secret.txt': 'Not imported.',
      'study.json': JSON.stringify({ scenario: crowd(1, BRIEF), seeds: 2, arms: { a: {} }, metrics: ['size'] }),
    });
    return {
      dir,
      flags: ['--plugin', join(dir, 'src/plugin.js')],
      edit: () => writeFileSync(join(dir, 'size.js'), 'export const size = 600;'),
    };
  }

  test('counts as the plugin when a run goes on', async () => {
    const [{ flags, edit }, out] = [project(), join(folder(), 'run')];
    await stoa(['run', '--agents', '1', '--ticks', '1', '--out', out, ...flags]);
    await stoa(['resume', out, '--ticks', '2', ...flags]);
    edit();
    const { stderr } = await stoa(['resume', out, '--ticks', '3', ...flags]);
    expect([stderr.includes('other plugins'), manifestOf(out).changes.map(({ from }) => from)]).toEqual([true, [2]]);
  });

  test('is pinned by an experiment, whose copy runs only through --plugin', async () => {
    const [{ dir, flags, edit }, out] = [project(), join(folder(), 'study')];
    const go = (...more) => stoa(['experiment', join(dir, 'study.json'), '--out', out, '--workers', '0', ...more]);
    await go(...flags);
    edit();
    const refused = await go(...flags);
    const copy = join(out, designOf(out).pluginFiles[0][0]);
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining(`--plugin ${copy}`)]);
    expect([await exitOf(out), await exitOf(out, ...flags), await exitOf(out, '--plugin', copy)]).toEqual([4, 1, 0]);
    expect([(await go('--plugin', copy)).status, existsSync(join(copy, '../../secret.txt'))]).toEqual([0, false]);
    writeFileSync(join(copy, '../../size.js'), 'export const size = 600;');
    expect(await exitOf(out)).toBe(1);
  });
});
