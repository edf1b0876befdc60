import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import notes from '../../examples/community-notes/notes.mjs';
import naming from '../../examples/naming-game/naming.mjs';
import unanswered from '../../examples/own-feed/unanswered.mjs';
import { installedIn, loadWorld } from '../../sim/run/saved.js';
import { registryOf } from '../../sim/scenarios/registry.js';
import { writeCheckpoint } from '../../sim/store/checkpoints.js';
import { layoutOf } from '../../sim/store/layout.js';
import { readManifest } from '../../sim/store/manifest.js';
import {
  diff,
  exportRun,
  fork,
  readMetrics,
  readPosts,
  readSessions,
  replay,
  report,
  resume,
} from '../../study/index.js';
import { saying } from '../support/one-session.js';
import { folder, records, run, stoa } from '../support/runs.js';
import { manifestOf, rewriteLines } from '../support/saved.js';

const example = (path) => join(import.meta.dirname, '../../examples', path);
const ofType = (dir, type) => records(dir).filter((event) => event.type === type);

describe.each([
  ['community-notes', notes, 'the feature "notes"'],
  ['own-feed', unanswered, 'the feed "unanswered"'],
  ['naming-game', naming, 'the feature "naming" and the kind "player"'],
])('the example %s', (name, plugin, needed) => {
  const options = { plugins: [plugin] };
  const ran = (ticks) => run(example(`${name}/scenario.yaml`), { ...options, ticks });

  test('resumes from a checkpoint, replays and forks to the same digest', async () => {
    const [whole, half] = [await ran(5), await ran(3)];
    const layout = layoutOf(half.dir);
    writeCheckpoint(layout, loadWorld(layout, 3, installedIn(readManifest(layout), registryOf([plugin]))));
    // With the first line spoilt, only the checkpoint can supply the past.
    rewriteLines(half.dir, 'events.ndjson', ([first, ...rest]) => [first.toUpperCase(), ...rest]);
    expect((await resume(half.dir, { ...options, ticks: 5 })).digest).toBe(whole.digest);
    expect(await replay(whole.dir, options)).toMatchObject({ reExecuted: true, mismatch: undefined });
    const forked = (changes) => fork(whole.dir, { ...options, at: 2, with: changes, out: join(folder(), 'fork') });
    expect((await forked({})).digest).toBe(whole.digest);
    expect(diff(whole.dir, (await forked({ seed: 2 })).dir).firstDifference.tick).toBe(2);
  });

  test('can be read without its plugin, and says what re-executing it needs', async () => {
    const { dir, posts, pluginEvents = {} } = await ran(3);
    expect(readPosts(dir)).toHaveLength(posts);
    expect((await readMetrics(dir)).metrics.ticks).toBe(3);
    expect((await report(dir)).notices).toEqual([]);
    const { files } = await exportRun(dir, { out: folder() });
    const count = Object.values(pluginEvents).reduce((sum, each) => sum + each, 0);
    expect(files.find((file) => file.name === 'pluginEvents.csv')?.rows ?? 0).toBe(count);
    for (const attempt of [
      () => replay(dir),
      () => resume(dir, { ticks: 4 }),
      () => fork(dir, { at: 1, out: folder() }),
    ])
      await expect(attempt()).rejects.toThrow(`it needs ${needed}. Give the plugin`);
  });
});

test('community notes take 60 lines at most, and are gated, shown, recorded and exported', async () => {
  expect(readFileSync(example('community-notes/notes.mjs'), 'utf8').trimEnd().split('\n').length).toBeLessThanOrEqual(
    60,
  );
  const { dir } = await run(example('community-notes/scenario.yaml'), { plugins: [notes], ticks: 6 });
  const added = ofType(dir, 'notes.added');
  // The offline model always gives the same note, so the duplicate gate lets each agent have one.
  expect(added.length).toBeGreaterThan(3);
  expect(new Set(added.map(({ agent }) => agent)).size).toBe(added.length);
  const sessions = ofType(dir, 'joined').flatMap(({ agent }) => readSessions(dir, agent));
  const results = sessions.flatMap(({ turns }) =>
    turns.flatMap(({ content }, index) =>
      [content].flat().flatMap((call, place) => (call.name === 'add_note' ? turns[index + 1].content[place].text : [])),
    ),
  );
  expect(results.some((text) => text.startsWith('Refused (exact-duplicate)'))).toBe(true);
  expect(sessions.some(({ turns }) => turns[0].content.includes(`community note: "${added[0].body}"`))).toBe(true);
  expect(manifestOf(dir)).toMatchObject({ features: { forum: 1, messages: 1, notes: 1 }, kinds: { citizen: 1 } });
  const out = folder();
  await exportRun(dir, { out, format: 'ndjson', plugins: [notes] });
  expect(records(out, 'notes.ndjson')).toEqual(added.map(({ agent, target, body }) => ({ agent, target, body })));
  expect((await readMetrics(dir, { plugins: [notes] })).metrics.notedPosts).toBe(
    new Set(added.map(({ target }) => target)).size,
  );
});

test("a feed of one's own decides what agents see", async () => {
  const [own, newest] = [
    await run(example('own-feed/scenario.yaml'), { plugins: [unanswered], ticks: 5 }),
    await run(example('own-feed/scenario.yaml'), { plugins: [unanswered], ticks: 5, with: { feed: 'new' } }),
  ];
  expect(own.digest).not.toBe(newest.digest);
});

describe('the naming game', () => {
  const scenario = example('naming-game/scenario.yaml');

  test('pairs everyone in each tick, never moves the minority, and lets a fifth convert the rest', async () => {
    const { dir } = await run(scenario, { plugins: [naming] });
    const minority = ofType(dir, 'joined').flatMap(({ agent, cohort }) => (cohort === 'minority' ? agent : []));
    for (const { pairs } of ofType(dir, 'naming.paired')) expect(new Set(pairs.flat()).size).toBe(40);
    const learners = ofType(dir, 'naming.learnt').flatMap(({ changes }) => changes.map(([agent]) => agent));
    expect([new Set(learners).size, learners.some((agent) => minority.includes(agent))]).toEqual([32, false]);
    expect((await readMetrics(dir, { plugins: [naming] })).metrics.converted).toBe(1);
  });

  test('is played by a model, which is asked again if it names neither, and replays without it', async () => {
    const complete = async ({ prefix, turns }) => {
      expect(prefix.tools).toEqual([]);
      return { reply: saying(turns.length < 3 ? 'Let me think.' : 'Bako!') };
    };
    const summary = await run(scenario, { plugins: [naming], ticks: 6, model: 'mine', models: { mine: { complete } } });
    expect(new Set(ofType(summary.dir, 'naming.said').map(({ name }) => name))).toEqual(new Set(['bako']));
    expect([summary.modelCalls, summary.failedSessions]).toEqual([2 * summary.sessions, 0]);
    rmSync(join(summary.dir, 'checkpoints'), { recursive: true, force: true });
    expect((await replay(summary.dir, { plugins: [naming] })).mismatch).toBeUndefined();
  });
});

test("the manual's plugin runs, and has its table", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../docs/kit.md'), 'utf8').split('\n## ')[1];
  const [, source] = /```js\n(.*?)```/s.exec(manual);
  const kit = pathToFileURL(join(import.meta.dirname, '../../dist/features/index.js'));
  const code = source.replace('stoa-sim/kit', kit.href);
  const cwd = folder({ 'notes.mjs': code, 'notes.yaml': /`(platform: .*?)`/.exec(manual)[1] });
  for (const [, line] of manual.matchAll(/^npx stoa (.*?)(?: +#.*)?$/gm))
    expect((await stoa(line.split(' '), { cwd })).status).toBe(0);
  expect(readFileSync(join(cwd, 'tables/notes.csv'), 'utf8')).toContain('gives no source');
});
