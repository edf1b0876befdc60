import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { countOf, defineFeature, defineTable, WHEN } from '../features/index.js';
import { writeRecords } from '../runtime/chain.js';
import { registryOf } from '../sim/scenarios/registry.js';
import { compareRuns, diff, exportRun, readMetrics, readSessions } from '../study/index.js';
import { metricsByTick, metricsOf } from '../study/metrics/metrics.js';
import { openRun } from '../study/tables/reader.js';
import { comment, post, soul, vote, writtenRun } from './support/journal.js';
import { folder, run } from './support/runs.js';

const FOUR = { all: ['a', 'b', 'c', 'd'] };
const rowsOf = (dir, table, registry) => [...openRun(dir, registry).rows(table)];
const courseOf = (dir, metric) => metricsByTick(dir, [metric]).map(({ values }) => values[metric]);
const feature = (members) =>
  defineFeature({ name: 'own', version: 1, events: [], init: () => ({}), apply() {}, ...members });

describe('a post that is seeded under the name of an agent', () => {
  test("is not that agent's work, whether or not it has a name", async () => {
    const { dir } = await run({
      ticks: 1,
      cohorts: [{ generate: 4, activity: 0 }],
      interventions: [
        { post: { by: 'mostFollowed', title: 'One' } },
        { post: { by: 'mostFollowed', title: 'Two', name: 'two' } },
      ],
    });
    const seeded = { origin: 'seeded', seeded: true };
    expect(rowsOf(dir, 'posts')).toMatchObject([seeded, seeded]);
    expect(rowsOf(dir, 'agents').map(({ posts }) => posts)).toEqual([0, 0, 0, 0]);
    expect(metricsOf(dir)).toMatchObject({ posts: 2, activityGini: null, authorGini: null, topicDiversity: null });
  });

  test('gives no edge of the reply graph and no karma', async () => {
    const seeded = { ...post('a', 'p'), origin: 'seeded' };
    const dir = await writtenRun(FOUR, [[seeded, vote('c', 'p'), comment('b', '1', 'p'), comment('a', '2', '1')]]);
    expect(metricsOf(dir)).toMatchObject({ reciprocity: 0, karmaGini: null });
  });
});

test('a post that a plugin hides is removed, and is not called visible when the plugin is missing', async () => {
  const hider = feature({ hides: () => (item) => item.title === 'Hidden' });
  const interventions = [{ post: { title: 'Hidden' } }, { post: { title: 'Shown' } }];
  const scenario = { ticks: 1, platform: ['forum', 'own'], cohorts: [{ generate: 1, activity: 0 }], interventions };
  const { dir } = await run(scenario, { plugins: [{ features: [hider] }] });
  expect(rowsOf(dir, 'posts', registryOf([{ features: [hider] }]))).toMatchObject([
    { removed: true, removedBy: 'own' },
    { removed: false, removedBy: null },
  ]);
  expect(rowsOf(dir, 'posts')).toMatchObject([{ removed: null }, { removed: null }]);
  const harmless = await run(scenario, { plugins: [{ features: [feature({})] }] });
  expect(rowsOf(harmless.dir, 'posts')).toMatchObject([{ removed: false }, { removed: false }]);
});

describe('an agent counts', () => {
  test('from the tick in which its cohort is added, and so do its follows', async () => {
    const { dir } = await run({
      ticks: 4,
      graph: { random: 3 },
      cohorts: ['early', 'late'].map((name) => ({ name, generate: 2, activity: 0 })),
      interventions: [{ at: 3, add: 'late' }],
    });
    // Each of the four follows the other three, so only two of the twelve follows are between the early pair.
    expect(
      rowsOf(dir, 'follows')
        .map(({ tick }) => tick)
        .sort(),
    ).toEqual([0, 0, ...Array(10).fill(3)]);
    expect(rowsOf(dir, 'agents').map(({ joinedTick }) => joinedTick)).toEqual([0, 0, 3, 3]);
    expect(courseOf(dir, 'agents')).toEqual([2, 2, 2, 4]);
    expect(courseOf(dir, 'followEiIndex')).toEqual([null, null, null, (8 - 4) / 12]);
    const early = metricsByTick(dir, ['followers'], 4, { followers: ({ agents }) => agents[0].followers });
    expect(early.map(({ values }) => values.followers)).toEqual([1, 1, 1, 3]);
  });

  test('only where it has a value', async () => {
    const guest = { type: 'joined', agent: 'guest', cohort: '', communities: [], soul: soul(''), memory: '' };
    const drifted = { type: 'soul', agent: 'a', soul: soul('rivers bridges tunnels') };
    const dir = await writtenRun(FOUR, [[drifted, post('a', 'p')], [guest]]);
    expect(courseOf(dir, 'soulDrift')).toEqual([1 / 8, 1 / 8]);
    expect(courseOf(dir, 'activityGini')).toEqual([3 / 4, 4 / 5]);
  });
});

describe('reach', () => {
  /** A run in which each of these agents, in a tick of its own, has a session that shows it the post of `a`. */
  async function shownTo(...agents) {
    const sessions = agents.map((agent) => [{ type: 'session', agent, calls: 1 }]);
    const dir = await writtenRun(FOUR, [[post('a', 'p')], ...sessions]);
    const fileOf = (tick) => join(dir, `transcripts/tick-00000${tick}.ndjson.gz`);
    for (const [index, agent] of agents.entries())
      writeRecords(fileOf(index + 1), [{ agent, exposures: [['p', 0, 'feed', 1, 0, 0]] }]);
    return { dir, fileOf, reach: () => metricsOf(dir, [{ name: 'it', metric: 'reach', post: 'p' }]).it };
  }

  test('counts each reader once, and not the author', async () => {
    expect((await shownTo('a', 'b', 'c', 'b')).reach()).toBe(2);
  });

  test('comes from all the transcripts or from none', async () => {
    const { dir, fileOf, reach } = await shownTo('b', 'c');
    rmSync(fileOf(1));
    const missing = /tick-000001.ndjson.gz: it holds 0 of the 1 transcripts/;
    expect(reach).toThrow(missing);
    expect(() => readSessions(dir, 'b')).toThrow(missing);
    await expect(exportRun(dir, { out: join(folder(), 'out') })).rejects.toThrow(missing);
    rmSync(join(dir, 'transcripts'), { recursive: true });
    expect(reach()).toBeNull();
    expect(metricsOf(dir, ['seen'], { seen: ({ exposures }) => exposures.length })).toEqual({ seen: null });
  });
});

test("a diff measures the ticks that both runs have, with a plugin's metric or a word that it is missing", async () => {
  const plugins = [{ metrics: { twice: ({ posts }) => 2 * posts.length } }];
  const long = await writtenRun(FOUR, [[post('a', 'p')], [post('a', 'q'), post('a', 'r')]]);
  const short = await writtenRun(FOUR, [[post('b', 'p'), post('b', 'q')]]);
  const { metrics, ticks } = await compareRuns(long, short, { plugins });
  expect(ticks).toEqual([2, 1]);
  expect(metrics).toContainEqual({ metric: 'posts', values: [1, 2] });
  expect(metrics).toContainEqual({ metric: 'twice', values: [2, 4] });
  const { dir } = await run({ ticks: 0, cohorts: [{ generate: 1 }], metrics: ['twice'] }, { plugins });
  expect(diff(dir, dir).unmeasured).toEqual([{ metric: 'twice', reason: expect.stringContaining('--plugin') }]);
});

test('the votes after each tick are the rows up to it that replace none', async () => {
  const dir = await writtenRun(FOUR, [
    [post('a', 'p'), vote('b', 'p')],
    [vote('b', 'p', -1), vote('c', 'p')],
    [vote('b', 'p')],
  ]);
  const votes = rowsOf(dir, 'votes');
  expect(courseOf(dir, 'votes')).toEqual([1, 2, 2]);
  expect([0, 1, 2].map((last) => countOf(votes, ({ tick, replaces }) => tick <= last && !replaces))).toEqual([1, 2, 2]);
});

test('memories and souls have a row for each version', async () => {
  const dir = await writtenRun({ all: ['a'] }, [
    [{ type: 'memory', agent: 'a', memory: 'First.' }],
    [{ type: 'soul', agent: 'a', soul: soul('tunnels') }],
    [{ type: 'edited', agent: 'a', cohort: 'all', memory: 'Planted.' }],
  ]);
  expect([...openRun(dir).texts('memories')]).toEqual([
    { id: 'memory/a/1', author: 'a', tick: 0, text: 'First.', origin: 'agent' },
    { id: 'memory/a/2', author: 'a', tick: 2, text: 'Planted.', origin: 'edited' },
  ]);
  expect(rowsOf(dir, 'souls')).toMatchObject([
    { version: 0, tick: 0, origin: 'seeded', text: expect.stringContaining('rivers bridges ferries') },
    { version: 1, tick: 1, origin: 'agent', text: expect.stringContaining('tunnels') },
  ]);
});

describe("a plugin's feature", () => {
  const notes = defineTable({
    description: 'Notes.',
    columns: { id: ['text', 'Id'], agent: ['text', 'Who'], ...WHEN, body: ['text?', 'Text'] },
    texts: { id: 'id', author: 'agent', tick: 'tick', text: 'body' },
    *rows(_, past) {
      for (const [{ id, agent, body }, when] of past.events('own.noted')) yield { id, agent, ...when, body };
    },
  });
  const noted = {
    description: 'Notes',
    takes: ['where'],
    value: (tables, focus) => countOf(tables.notes, ({ agent }) => focus.includes(agent)),
  };
  const pluginsWith = (table) => [{ features: [feature({ tables: { notes: table }, metrics: { noted } })] }];
  async function noting() {
    const note = (agent, id, body) => ({ type: 'own.noted', agent, id, body });
    const ticks = [[note('a', '1', 'One')], [note('b', '2'), note('b', '3', 'Three')]];
    return writtenRun(FOUR, ticks, { platform: ['forum', 'own'] }, { plugins: pluginsWith(notes) });
  }

  test('declares tables of texts, and metrics that a scenario can narrow', async () => {
    const [dir, plugins] = [await noting(), pluginsWith(notes)];
    expect([...openRun(dir, registryOf(plugins)).texts('notes')]).toMatchObject([
      { id: '1', author: 'a', tick: 0, text: 'One', origin: 'agent' },
      { id: '3', author: 'b', tick: 1, text: 'Three', origin: 'agent' },
    ]);
    expect((await readMetrics(dir, { plugins })).metrics.noted).toBe(3);
    const names = [{ name: 'ofB', metric: 'noted', where: 'name == "b"' }];
    expect((await readMetrics(dir, { plugins, names })).metrics).toEqual({ ofB: 2 });
  });

  test('is told what is wrong with a table', async () => {
    const dir = await noting();
    const faults = [
      [{ rows: () => [{ id: 1 }] }, 'its column "id" has the type text, and a row gives 1'],
      [{ rows: () => [{ text: '' }] }, 'a row has "text", which is not among its "columns"'],
      [{ columns: { id: ['string', ''] } }, 'must be text, integer'],
      [{ texts: { ...notes.texts, text: 'words' } }, 'name a column which it lacks'],
    ];
    for (const [change, message] of faults)
      await expect(readMetrics(dir, { plugins: pluginsWith({ ...notes, ...change }) })).rejects.toThrow(message);
  });
});
