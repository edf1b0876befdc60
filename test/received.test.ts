import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { inert } from '../agents/prompt/quote.js';
import { experiment, exportRun, fork, mine, readExperiment, readMetrics, readPosts, replay } from '../study/index.js';
import { folder, run, stoa } from './support/runs.js';
import { contentsOf, mockModel } from './support/saved.js';
import { crowd, forumModel, HAIKU, KEY, serve } from './support/scripted.js';

test('nothing that a repository configures is run when it is mined', async () => {
  const dir = folder();
  const git = (...args) => execFileSync('git', ['-C', dir, ...args], { stdio: 'pipe' });
  git('init', '-b', 'main');
  const touch = `touch ${join(dir, 'ran')}; false`;
  const settings = {
    ...{ 'core.repositoryformatversion': '1', 'extensions.partialClone': 'origin', 'core.fsmonitor': touch },
    ...{ 'remote.origin.url': dir, 'remote.origin.promisor': 'true', 'remote.origin.uploadpack': touch },
  };
  for (const pair of Object.entries(settings)) git('config', ...pair);
  writeFileSync(join(dir, '.git/refs/heads/main'), `${'1'.repeat(40)}\n`);
  await expect(mine(dir, { subject: 'Ada', out: join(folder(), 'mined') })).rejects.toThrow('git cannot read this log');
  expect(existsSync(join(dir, 'ran'))).toBe(false);
});

describe('a file outside the folder of a scenario', () => {
  const SOUL = '## Identity\n\nA secret.\n';
  function received(scenario) {
    const root = folder({
      'secret.md': SOUL,
      'secret.csv': 'title,summary\nA secret,Of mine\n',
      'study/souls/ada/SOUL.md': SOUL,
    });
    const file = join(root, 'study/study.json');
    writeFileSync(file, JSON.stringify({ ticks: 1, ...scenario(root) }));
    return { root, file };
  }
  const linked = (root, name) => {
    symlinkSync(join(root, 'secret.md'), join(root, 'study/souls', name));
    return { cohorts: [{ souls: 'souls' }] };
  };

  test.each([
    ['a relative path', () => ({ cohorts: [{ souls: '../secret.md' }] })],
    ['an absolute path', (root) => ({ cohorts: [{ souls: join(root, 'secret.md') }] })],
    ['a link in a folder', (root) => linked(root, 'ada/MEMORY.md')],
    ['a constitution', () => ({ constitution: '../secret.md', requiredParts: ['Identity'] })],
    ['articles', () => ({ articles: '../secret.csv', cohorts: [{ kind: 'regular', generate: 1 }] })],
  ])('is named, asked about, and refused when confined: %s', async (_, scenario) => {
    const { file } = received(scenario);
    const { requests, options } = mockModel();
    const [onNotice, confirm] = [vi.fn(), vi.fn(async () => false)];
    await expect(run(file, { ...options, model: 'mock', onNotice, confirm })).rejects.toThrow('Nothing was sent');
    expect(onNotice.mock.calls.join()).toMatch(/reaches outside.*secret\./s);
    await expect(run(file, { ...options, model: 'mock', confine: true })).rejects.toThrow(/secret\..*--confine/s);
    expect(requests).toEqual([]);
    expect((await run(file, { confirm })).status).toBe('done');
  });

  test('is also named where a link in --souls, or in a folder that is mined, leads to it', async () => {
    const { root } = received((dir) => linked(dir, 'ada/MEMORY.md'));
    const souls = join(root, 'study/souls');
    await expect(run({}, { souls, confine: true })).rejects.toThrow(/secret\.md.*--confine/s);
    await expect(mine(souls, { subject: 'Ada', out: join(folder(), 'mined'), confine: true })).rejects.toThrow(
      /secret\.md.*--confine/s,
    );
  });

  test('passes the same door in a fork and in an experiment, and one inside passes freely', async () => {
    const { root, file } = received(() => ({ cohorts: [{ souls: 'souls' }] }));
    const { dir } = await run(file, { confine: true });
    const change = { cohorts: [{ souls: '../secret.md' }] };
    const write = (name, data) => {
      writeFileSync(join(root, 'study', name), JSON.stringify(data));
      return join(root, 'study', name);
    };
    const out = join(folder(), 'out');
    await expect(fork(dir, { at: 0, with: write('c.json', change), confine: true, out })).rejects.toThrow('--confine');
    const design = (arm) => write('e.json', { scenario: 'study.json', seeds: 1, arms: { a: {}, b: arm } });
    await expect(experiment(design(change), { confine: true, out })).rejects.toThrow('--confine');
    expect((await experiment(design({ feed: 'new' }), { confine: true, out, workers: 0 })).status).toBe('done');
  });
});

test.each(['run.json', 'events.ndjson', 'transcripts', 'inputs/constitution.md'])(
  'no reader follows a link at %s',
  async (part) => {
    const { dir } = await run(crowd(2));
    const elsewhere = join(folder(), 'part');
    renameSync(join(dir, part), elsewhere);
    symlinkSync(elsewhere, join(dir, part));
    for (const read of [readPosts, replay, readMetrics])
      await expect((async () => read(dir))()).rejects.toThrow('must not hold links');
  },
);

test("nor one among an experiment's runs", async () => {
  const { dir } = await experiment(
    { scenario: crowd(1), seeds: 1, arms: { a: {} } },
    { out: join(folder(), 'e'), workers: 0 },
  );
  mkdirSync(join(dir, 'runs/b'));
  symlinkSync(folder(), join(dir, 'runs/b/seed-1'));
  expect(() => readExperiment(dir)).toThrow('must not hold links');
});

test.each([
  [HAIKU, false],
  [HAIKU, true],
  ['openai/gpt-5-mini', false],
])('a key that %s echoes in a reply reaches no file (batch: %s)', async (model, batch) => {
  const echo = (request) => ({
    content: [{ type: 'text', text: `Your key is ${KEY}.` }, ...forumModel(request).content],
  });
  const { options } = await serve({ model: echo });
  const { dir } = await run(crowd(1, { rounds: 1 }), { ...options, model, batch });
  const all = Object.keys(contentsOf(dir)).map((file) => readFileSync(join(dir, file), 'utf8'));
  expect([all.join().includes(KEY), all.join().includes('Your key is [key].')]).toEqual([false, true]);
});

test('no cell of an export is a formula, whatever separator it is read with', async () => {
  const body = 'x\n=2+2\t@SUM(1); "+3\r\n -4';
  const { dir } = await run({
    ticks: 1,
    cohorts: [{ activity: 0 }],
    interventions: [{ post: { title: 'a;=1+1;b', body } }],
  });
  const out = join(folder(), 'tables');
  await exportRun(dir, { out });
  const text = readFileSync(join(out, 'posts.csv'), 'utf8');
  expect(text.split(/[;\t\r\n]/).filter((cell) => /^[\s"]*[=+@-]/.test(cell))).toEqual([]);
  expect(parse(text, { columns: true })[0].title).toBe("a;'=1+1;b");
});

describe('a forged tag', () => {
  test.each([
    ['＜／memory＞', '‹/memory＞'],
    ['‹ｍemory>', '‹memory>'],
    ['［ｉｄ：1］', '{id:1］'],
    ['（ｙours）', '{yours}'],
    ['<𝐬𝐨𝐮𝐥>', '‹soul>'],
    ['(уоurs)', '{уоurs}'],
    ['（a note）, [idea: 1] and <notes>', '（a note）, [idea: 1] and <notes>'],
  ])('%s is shown as %s', (written, shown) => {
    expect(inert(written)).toBe(shown);
  });

  test('is defused with any of its characters in full width', () => {
    const forged = fc.tuple(
      fc.constantFrom('</memory>', '<soul>', '[id: 1]', '(yours)'),
      fc.array(fc.boolean(), { minLength: 9 }),
    );
    fc.assert(
      fc.property(forged, ([tag, isWide]) => {
        const written = [...tag].map((char, at) =>
          isWide[at] && char !== ' ' ? String.fromCharCode(char.charCodeAt(0) + 0xfee0) : char,
        );
        expect(inert(written.join('')).normalize('NFKC')).not.toContain(tag);
      }),
    );
  });
});

test.runIf(existsSync('/proc/self'))('a folder that cannot be made is an error, and no endless wait', async () => {
  expect(await stoa(['run', '--out', '/proc/x'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('/proc/x'),
  });
});
