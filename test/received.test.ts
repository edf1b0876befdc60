import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { inert } from '../agents/prompt/quote.js';
import {
  doctor,
  estimate,
  experiment,
  exportRun,
  fork,
  mine,
  readExperiment,
  readMetrics,
  readPosts,
  replay,
  resume,
} from '../study/index.js';
import { folder, run, stoa } from './support/runs.js';
import { changeManifest, contentsOf, manifestOf, mockModel } from './support/saved.js';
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
      'study/souls/ada/SOUL.md': '## Identity\n\nA mathematician.\n',
    });
    const write = (name, data) => {
      writeFileSync(join(root, 'study', name), JSON.stringify(data));
      return join(root, 'study', name);
    };
    return { root, write, file: write('study.json', { ticks: 1, ...scenario(root) }) };
  }
  const linked = (root, souls = 'souls') => {
    symlinkSync(join(root, 'secret.md'), join(root, 'study/souls/ada/MEMORY.md'));
    return { cohorts: [{ souls }] };
  };
  const DIARY = { cohorts: [{ souls: '../secret.md', activity: 1 }] };
  const REFUSED = /reaches outside its own folder:\n.*secret\.\w+\n.*--allow/;

  test.each([
    ['a relative path', () => DIARY],
    ['an absolute path', (root) => ({ cohorts: [{ souls: join(root, 'secret.md') }] })],
    ['a link in a folder', (root) => linked(root)],
    ['a link beside a soul', (root) => linked(root, 'souls/ada/SOUL.md')],
    ['a constitution', () => ({ constitution: '../secret.md' })],
    ['articles', () => ({ articles: '../secret.csv' })],
    ['a graph', () => ({ graph: '../secret.csv' })],
    ['wording', () => ({ wording: '../secret.md' })],
    ["a cohort's wording", () => ({ cohorts: [{ wording: '../secret.md' }] })],
    ['atoms', () => ({ cohorts: [{ kind: 'publisher', atoms: '../secret.csv' }] })],
    ['seeded posts', () => ({ interventions: [{ posts: '../secret.csv' }] })],
    ['a later constitution', () => ({ interventions: [{ constitution: '../secret.md' }] })],
  ])('is refused where nobody can be asked: %s', async (_, scenario) => {
    await expect(run(received(scenario).file)).rejects.toThrow(REFUSED);
  });

  test('goes to the model after a yes, or with its place allowed, and in no other case', async () => {
    const { root, file } = received(() => DIARY);
    async function isSent(given) {
      const { requests, options } = mockModel();
      await run(file, { ...options, model: 'mock', ...given }).catch((error) => expect(error.message).toMatch(REFUSED));
      return JSON.stringify(requests).includes('A secret.');
    }
    const yes = vi.fn(async () => true);
    for (const given of [
      {},
      { confirm: async () => false },
      { confirm: yes, confine: true },
      { allow: [join(root, 'secret')] },
    ])
      expect(await isSent(given)).toBe(false);
    for (const given of [{ confirm: yes }, { allow: [join(root, 'secret.md')] }, { allow: [root], confine: true }])
      expect(await isSent(given)).toBe(true);
    expect(yes.mock.calls).toEqual([[expect.stringContaining('secret.md')]]);
  });

  test('needs no yes where the user names it, or puts another in its place', async () => {
    const { root, file } = received(() => DIARY);
    for (const souls of ['secret.md', 'study/souls'])
      expect(await estimate(file, { souls: join(root, souls) })).toMatchObject({ agents: 1 });
    expect(await estimate({ cohorts: [{ souls: join(root, 'secret.md') }] })).toMatchObject({ agents: 1 });
  });

  test('is refused where a link in a folder that the user names leads to it', async () => {
    const souls = join(received(linked).root, 'study/souls');
    await expect(run({}, { souls })).rejects.toThrow(REFUSED);
    await expect(run({ cohorts: [{ souls }] })).rejects.toThrow(REFUSED);
    await expect(mine(souls, { subject: 'Ada', out: join(folder(), 'mined') })).rejects.toThrow(REFUSED);
  });

  test('is refused in a file of changes and in an experiment, while one inside passes freely', async () => {
    const { file, write } = received(() => ({ cohorts: [{ souls: 'souls' }] }));
    const { dir } = await run(file);
    const [out, changes] = [join(folder(), 'out'), write('c.json', DIARY)];
    const design = (scenario, arm) => write('e.json', { scenario, seeds: 1, arms: { a: {}, b: arm } });
    for (const attempt of [
      () => run(file, { with: changes }),
      () => fork(dir, { at: 0, with: changes, out }),
      () => resume(dir, { ticks: 2, with: changes }),
      () => doctor({ ...mockModel().options, model: 'mock', with: changes }),
      () => experiment(design('study.json', DIARY), { out }),
      () => experiment(design(DIARY, {}), { out }),
      () => experiment(design('c.json', {}), { out }),
      () => experiment({ scenario: changes, arms: { a: {} } }, { out }),
      () => experiment(design('../secret.md', {}), { out }),
    ])
      await expect(attempt()).rejects.toThrow(REFUSED);
    expect((await experiment(design('study.json', { feed: 'new' }), { out, workers: 0 })).status).toBe('done');
  });

  test('cannot be reached through a link beside the parts of a received run', async () => {
    const { root, file } = received(() => ({ cohorts: [{ souls: 'souls' }] }));
    const { dir } = await run(file);
    symlinkSync(join(root, 'secret.md'), join(dir, 'notes.md'));
    const { scenario } = manifestOf(dir);
    scenario.cohorts[0].souls = 'notes.md';
    changeManifest(dir, { scenario, inputsHash: undefined });
    await expect(resume(dir, { ticks: 2 })).rejects.toThrow(/notes\.md, outside/);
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
