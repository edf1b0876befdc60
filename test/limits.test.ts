import { appendFileSync, mkdirSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readLines } from '../runtime/ndjson.js';
import { checkSouls, experiment, fork, InputError, readPosts, replay, resume } from '../study/index.js';
import { renameAgents, rewriteEvents } from './support/received.js';
import { folder, records, run } from './support/runs.js';
import { rewrite } from './support/saved.js';

const ONE = { ticks: 1, waves: 1, cohorts: [{ generate: 1, activity: 1, rounds: 1 }] };
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const fileOf = (name, text = '') => join(folder({ [name]: text, 'other/SOUL.md': 'I read.' }), name);
const withSouls = (souls) => run({ ...ONE, cohorts: [{ souls, activity: 1, rounds: 1 }] });
const forked = async (changes) => fork((await run(ONE)).dir, { at: 0, with: changes, out: join(folder(), 'fork') });

async function expectRefusal(work, words) {
  const error = await (async () => work())().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(words);
}

const YAML_DOORS = {
  'study.yaml': (path) => run(path),
  'changes.yaml': forked,
  'experiment.yaml': (path) => experiment(path, { out: join(folder(), 'out') }),
  'prices.yaml': (prices) => run(ONE, { prices }),
  'posts.yaml': (posts) => run({ ...ONE, interventions: [{ posts }] }),
};
const JSON_DOORS = { 'SOUL.json': withSouls, 'profiles.json': withSouls };
const DOORS = {
  ...YAML_DOORS,
  ...JSON_DOORS,
  'SOUL.md': withSouls,
  'other/MEMORY.md': (path) => withSouls(dirname(path)),
  'charter.md': (constitution) => run({ ...ONE, constitution }),
  'articles.xml': (articles) => run({ ...ONE, articles }),
  'atoms.ndjson': (atoms) => run({ cohorts: [{ kind: 'publisher', generate: 1, atoms }] }),
};

test.each(Object.keys(DOORS))('a huge %s is refused unread', async (name) => {
  const path = fileOf(name);
  truncateSync(path, 300e6);
  await expectRefusal(() => DOORS[name](path), 'over the limit');
});

describe('YAML', () => {
  const doubling = (first, next) => `a0: &a0 ${first}\n${lines(60, (n) => `a${n + 1}: &a${n + 1} ${next(`*a${n}`)}`)}`;
  const BOMBS = [
    [doubling('[x]', (alias) => `[${alias}, ${alias}]`), 'aliases repeat over'],
    [doubling('[]', (alias) => `[${alias}, ${alias}]`), 'aliases repeat over'],
    [doubling('{}', (alias) => `{<<: [${alias}, ${alias}]}`), 'aliases repeat over'],
    ['seed: &loop [*loop]', ':1: the alias *loop'],
    [`\nseed: ${nested(100_000)}`, ':2: a value is nested over 100'],
    [`${'- '.repeat(100_000)}x`, ':1: a value is nested over 100'],
  ];

  test.each(Object.keys(YAML_DOORS))('that multiplies or nests without end is refused as %s', async (name) => {
    for (const [text, words] of BOMBS) await expectRefusal(() => YAML_DOORS[name](fileOf(name, text)), words);
  });

  test('of the same kind above a soul is kept as text, with a warning', () => {
    const path = fileOf('SOUL.md', `---\nhuman: true\n${BOMBS[1][0]}---\n# ada`);
    expect(JSON.stringify(checkSouls(path))).toContain('aliases repeat over');
  });

  test('with thousands of unknown keys gets the first ten named', async () => {
    const path = fileOf(
      'study.yaml',
      lines(5000, (n) => `k${n}: 1`),
    );
    await expectRefusal(() => run(path), 'And 4,990 more.');
  });

  test('may still share settings through an alias', async () => {
    const text = 'ticks: 0\ncohorts:\n  - &a {name: one, generate: 2}\n  - {<<: *a, name: two}';
    expect((await run(fileOf('study.yaml', text))).agents).toBe(4);
  });
});

test.each(Object.keys(JSON_DOORS))('a %s nested 100,000 deep is refused', async (name) => {
  const path = fileOf(name, `{"type": ${nested(100_000)}, "persona": {"name": "ada"}}`);
  await expectRefusal(() => JSON_DOORS[name](path), 'nested over 100');
});

describe('a received run folder', () => {
  const forkOf = (dir) => fork(dir, { at: 0, out: join(folder(), 'fork') });
  const deepLine = `{"tick":0,"reply":${nested(100_000)}}\n`;
  const deepEvent = { type: 'feedback', text: JSON.parse(nested(200)) };

  test.each([
    ['a huge run.json', (dir) => truncateSync(join(dir, 'run.json'), 100e6), 'over the limit'],
    ['a deep run.json', (dir) => rewrite(dir, 'run.json', () => nested(100_000)), 'nested over'],
    ['a deep reply', (dir) => appendFileSync(join(dir, 'tape.ndjson'), deepLine), 'tape.ndjson:1: this line'],
    ['a deep input', (dir) => appendFileSync(join(dir, 'inputs.ndjson'), deepLine), 'inputs.ndjson:1: this line'],
    ['a deep event', (dir) => rewriteEvents(dir, (events) => [deepEvent, ...events]), 'events.ndjson:1: this event'],
    ['a line with no end', (dir) => truncateSync(join(dir, 'tape.ndjson'), 300e6), ':1: this line is over the limit'],
  ])('with %s is refused', async (_, damage, words) => {
    const { dir } = await run(ONE);
    damage(dir);
    await expectRefusal(() => forkOf(dir), words);
  });

  test('whose journal is no file is refused', async () => {
    const { dir } = await run(ONE);
    rmSync(join(dir, 'events.ndjson'));
    mkdirSync(join(dir, 'events.ndjson'));
    await expectRefusal(() => readPosts(dir), 'this is not a file');
  });

  test('may hold lines longer than one read', () => {
    const texts = ['a', 'é'.repeat(3e6), '', 'b'.repeat(2 ** 20 - 1), 'c'];
    const read = [...readLines(fileOf('long.ndjson', `${texts.join('\n')}\ntorn`))];
    expect(read.map(({ text }, index) => text === texts[index])).toEqual(texts.map(() => true));
    expect(read.at(-1).end).toBe(Buffer.byteLength(texts.join('\n')) + 1);
  });
});

test.each([
  ['over the limit', { type: 'text', text: 'x'.repeat(5e6) }],
  ['nested over', { type: 'call', id: 'a', name: 'get_content', input: { id: JSON.parse(nested(100_000)) } }],
])('a reply that is %s is paid for and taped as rejected, and the run goes on', async (words, block) => {
  const complete = async () => ({ reply: { stop: 'end', content: [block] }, usage: { input: 0, output: 1000 } });
  const options = {
    model: 'mock',
    models: { mock: { complete } },
    prices: { mock: { input: 0, output: 1 } },
    keepGoing: true,
  };
  const { dir, status } = await run(ONE, options);
  const reply = { stop: 'rejected', content: [], error: expect.stringContaining(words) };
  expect([status, records(dir, 'tape.ndjson')[0]]).toMatchObject(['done', { reply, usd: 0.001 }]);
  expect((await replay(dir)).mismatch).toBeUndefined();
});

describe('a name such as ../x, CON or __proto__, or one that differs only in case,', () => {
  const NAMES = ['../x', 'x', 'CON', '__proto__', 'Ada', 'ada'];
  const agentsOf = (dir) => readdirSync(join(dir, 'agents')).map((name) => name.toLowerCase());
  const FOLDERS = ['__proto___', 'ada', 'ada-2', 'con_', 'x', 'x-2'];

  test('gets a safe folder of its own, from a file of profiles', async () => {
    const profiles = JSON.stringify(NAMES.map((name) => ({ name, description: 'I read.' })));
    expect(agentsOf((await withSouls(fileOf('profiles.json', profiles))).dir).sort()).toEqual(FOLDERS);
  });

  test('gets a safe folder of its own, from a received journal', async () => {
    const { dir } = await run({ ...ONE, cohorts: [{ generate: NAMES.length, activity: 1, rounds: 1 }] });
    renameAgents(dir, NAMES);
    rmSync(join(dir, 'agents'), { recursive: true });
    await resume(dir, { ticks: 2 });
    expect(agentsOf(dir).sort()).toEqual(FOLDERS);
    expect(readdirSync(dir)).not.toContain('x');
  });

  test('is made safe as the author of a seeded post', async () => {
    const interventions = NAMES.map((author) => ({ post: { title: 'Ferries', author } }));
    const seeded = readPosts((await run({ ...ONE, interventions })).dir).filter(({ title }) => title === 'Ferries');
    expect(new Set(seeded.map(({ author }) => author))).toEqual(new Set(['x', 'CON_', '__proto___', 'Ada', 'ada']));
  });
});
