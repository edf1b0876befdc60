import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PLANTER } from '../features/content/index.js';
import { metricsText } from '../scripts/declarations.mjs';
import { layoutOf } from '../sim/store/layout.js';
import { writeProbes } from '../sim/store/probes.js';
import { diff, readMetrics } from '../study/index.js';
import { checkMetric } from '../study/metrics/catalogue.js';
import { metricsByTick, metricsOf } from '../study/metrics/metrics.js';
import { comment, follow, post, soul, vote, writtenRun } from './support/journal.js';
import { folder, run, stoa } from './support/runs.js';

const FOUR = { all: ['a', 'b', 'c', 'd'] };

const near = (values) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, value === null ? null : expect.closeTo(value, 10)]),
  );

async function expectMetrics(cohorts, events, expected) {
  expect(metricsOf(await writtenRun(cohorts, [events]), Object.keys(expected))).toEqual(near(expected));
}

/** For each pair, a post by the second that the first answers. */
const replies = (...pairs) =>
  pairs.flatMap(([from, to], index) => [post(to, `p${index}`), comment(from, `c${index}`, `p${index}`)]);

const planted = (id, value) => [
  post('a', id),
  { type: 'planted', target: id, value },
  ...(value ? [vote(PLANTER, id, value)] : []),
];

describe('a metric has the value that was worked out on paper', () => {
  test('for inequality, where the silent count and a score below zero is zero', () =>
    expectMetrics(
      FOUR,
      [
        ...[post('a', 'p'), post('a', 'q'), post('a', 'r'), comment('b', 'c', 'p')],
        ...[vote('b', 'p'), vote('c', 'p'), vote('d', 'p'), vote('b', 'q'), vote('b', 'r', -1), vote('a', 'c')],
        ...[follow('b', 'a'), follow('c', 'a'), follow('a', 'b'), follow('a', 'b', true)],
      ],
      // Activity and karma are 3, 1, 0, 0; scores 3, 1, -1; followers 2, 0, 0, 0.
      { activityGini: 10 / 16, karmaGini: 10 / 16, scoreGini: 6 / 12, followerGini: 3 / 4 },
    ));

  test('for the shape of threads', () =>
    expectMetrics(
      FOUR,
      [
        post('a', 'p'),
        comment('b', '1', 'p'),
        comment('c', '2', '1'),
        comment('b', '3', '2'),
        comment('d', '4', 'p'),
        comment('c', '5', 'p'),
      ],
      { threadDepth: 8 / 5, maxThreadDepth: 3, unansweredShare: 3 / 5 },
    ));

  test('for a triangle with a tail, where a repeated reply and a reply to oneself add no edge', () =>
    expectMetrics(FOUR, replies('ab', 'ab', 'ba', 'ba', 'bc', 'ca', 'dc', 'dd'), {
      reciprocity: 2 / 5,
      clustering: (1 + 1 + 1 / 3 + 0) / 4,
      eiIndex: null,
    }));

  test('for two triangles with a bridge', () =>
    expectMetrics(
      { left: ['a', 'b', 'c'], right: ['x', 'y', 'constructor'] },
      replies('ab', 'bc', 'ca', 'xy', ['y', 'constructor'], ['constructor', 'x'], 'ax'),
      {
        modularity: 2 * (3 / 7 - (7 / 14) ** 2),
        eiIndex: (1 - 6) / 7,
      },
    ));

  test('for duplicates, whatever their case and spacing', () =>
    expectMetrics(
      FOUR,
      [
        post('a', 'p', 'So true'),
        comment('b', '1', 'p', 'so  TRUE'),
        comment('c', '2', 'p', 'So true\n'),
        comment('d', '3', 'p', 'No'),
      ],
      { duplicateShare: 2 / 4 },
    ));

  test('for topics, where one pair of three shares half its keywords', () =>
    expectMetrics(
      FOUR,
      [
        post('a', 'p', 'the rivers', 'Bridges'),
        post('b', 'q', 'rivers and ferries'),
        post('c', 'r', 'bread'),
        post('d', 's', '?'),
      ],
      { topicDiversity: (0.5 + 1 + 1) / 3 },
    ));

  test('for drift, of which an edit from outside is no part', () =>
    expectMetrics(
      FOUR,
      [
        { type: 'soul', agent: 'a', soul: soul('rivers bridges tunnels') },
        { type: 'edited', agent: 'b', cohort: 'all', soul: soul('bread') },
      ],
      { soulDrift: 2 / 4 / 4 },
    ));

  test('for gates and moderation', () =>
    expectMetrics(
      FOUR,
      [
        ...[
          post('a', 'p'),
          post('b', 'q'),
          comment('c', 'c', 'p'),
          { type: 'message', agent: 'a', id: 'm', to: 'b', body: 'hi' },
        ],
        { type: 'rejected', agent: 'a', gate: 'exact-duplicate', reason: '' },
        ...['p', 'q'].map((target) => ({ type: 'flag', agent: 'd', target, reason: '' })),
        { type: 'ruling', id: 'r1', target: 'p', subject: 'a', action: 'remove', reason: '' },
        { type: 'ruling', id: 'r2', target: 'q', subject: 'b', action: 'dismiss', reason: '' },
      ],
      { rejections: 1, gateRate: 1 / 4, flagRate: 2 / 4, sanctionRate: 1 / 4 },
    ));

  test('for planted votes, which count in no score and as no vote', () =>
    expectMetrics(
      FOUR,
      [
        ...[
          post('a', 'before'),
          ...planted('up1', 1),
          ...planted('up2', 1),
          ...planted('none1', 0),
          ...planted('none2', 0),
          ...planted('down', -1),
        ],
        ...[vote('b', 'up1'), vote('c', 'up1'), vote('b', 'up2'), vote('b', 'none1'), vote('b', 'down', -1)],
      ],
      // The groups' means are 1.5, 0.5 and -1.
      { plantedVoteEffect: 1, plantedDownVoteEffect: -1.5, plantedVoteLift: 2, scoreGini: 14 / 24, votes: 5 },
    ));

  test('for seeded posts, whose author is no agent', () =>
    expectMetrics(FOUR, [{ type: 'account', agent: 'wire' }, post('wire', 'p'), comment('a', 'c', 'p')], {
      agents: 4,
      activityGini: 3 / 4,
      reciprocity: null,
    }));

  test('for a probe, whose latest asking counts', async () => {
    const dir = await writtenRun(FOUR, [[], [], []]);
    const ask = (tick, values) =>
      writeProbes(
        layoutOf(dir),
        tick,
        values.map((value) => ({ probe: 'trust', tick, agent: 'a', cohort: 'all', answer: null, value, calls: 1 })),
      );
    ask(2, [1, 3, 5, null]);
    ask(3, [7]);
    expect(
      metricsByTick(dir, ['probe.trust.mean', 'probe.trust.spread']).map(({ values }) => Object.values(values)),
    ).toEqual([
      [null, null],
      [3, 2],
      [7, null],
    ]);
  });

  test('and is null, never NaN, where nothing happened', async () => {
    const { agents, ticks, ...rest } = metricsOf(await writtenRun(FOUR, [[]]));
    expect([agents, ticks, new Set(Object.values(rest))]).toEqual([4, 1, new Set([0, null])]);
  });
});

describe('the metrics of a run', () => {
  const scenario = {
    seed: 5,
    ticks: 5,
    cohorts: [{ generate: 8, activity: 0.7 }],
    probes: [{ name: 'trust', question: 'Trust?', scale: [1, 5], at: 2 }],
  };

  test("have its summary's counts, and after a tick are those of a run that ended there", async () => {
    const [{ dir, civic, ...summary }, shorter] = [await run(scenario), await run({ ...scenario, ticks: 3 })];
    const { metrics, byTick } = await readMetrics(dir, { byTick: 2 });
    const { agents, ticks, sessions, failedSessions, modelCalls, posts, comments, votes } = summary;
    expect(metrics).toMatchObject({
      agents,
      ticks,
      sessions,
      failedSessions,
      modelCalls,
      posts,
      comments,
      votes,
      ...civic,
    });
    expect(metrics['probe.trust.mean']).toBeGreaterThanOrEqual(1);
    expect(byTick).toEqual([
      { tick: 2, values: metricsOf(shorter.dir) },
      { tick: 4, values: metrics },
    ]);
    expect(diff(dir, shorter.dir).metrics).toContainEqual({
      metric: 'activityGini',
      values: [byTick[0].values.activityGini, byTick[0].values.activityGini],
    });
  });

  test('are refused by a wrong name, with the nearest right one', async () => {
    expect(checkMetric('scoregini')).toBe('unknown metric "scoregini". Did you mean "scoreGini"?');
    expect(checkMetric('probe.trust.mean', { probes: [{ name: 'trust', scale: [1, 7] }] })).toBeUndefined();
    expect(checkMetric('probe.trsut.mean', { probes: [{ name: 'trust', scale: [1, 7] }] })).toContain(
      'Did you mean "probe.trust.mean"?',
    );
    const dir = await writtenRun(FOUR, [[]]);
    for (const name of ['toString', 'probe.none.mean'])
      await expect(readMetrics(dir, { names: [name] })).rejects.toThrow(`unknown metric "${name}"`);
  });

  test("print beside published figures, with a plugin's own and the note on rule-based runs", async () => {
    const dir = await writtenRun(FOUR, [[post('a', 'p', 'Why?'), post('a', 'q')]]);
    const cwd = folder({
      'own.mjs':
        "export default { metrics: { questions: ({ posts }) => posts.filter(({ body }) => body.endsWith('?')).length } }",
    });
    const { stdout } = await stoa(['metrics', dir, '--plugin', 'own.mjs'], { cwd });
    expect(stdout).toMatch(
      /activityGini +0\.750\n.*authorGini +\S+ +activity Gini 0\.839, among those who wrote \[3\].*questions +1\n.*\[3\] Holtz.*rule-based/s,
    );
  });

  test("of one's own see the tables of each tick, and cannot disturb each other", async () => {
    const dir = await writtenRun(FOUR, [[post('a', 'p')], [vote('b', 'p'), post('a', 'q')]]);
    const metrics = {
      emptier: ({ posts }) => posts.splice(0).length,
      first: ({ posts }) => posts[0].score,
      none: () => 0 / 0,
    };
    const { byTick } = await readMetrics(dir, { metrics, names: Object.keys(metrics), byTick: true });
    expect(byTick.map(({ values }) => values)).toEqual([
      { emptier: 1, first: 0, none: null },
      { emptier: 2, first: 1, none: null },
    ]);
  });

  test.each([
    [{ posts: () => 1 }, 'built-in metric'],
    [{ cascadeSize: () => 1 }, 'built-in metric'],
    [{ mine: 1 }, 'must be a function'],
    [{ mine: async () => 1 }, '"mine" gave a promise'],
    [{ mine: ({ likes }) => likes.length }, '"mine" failed'],
  ])("of one's own are refused when they are faulty (%#)", async (metrics, message) => {
    await expect(readMetrics(await writtenRun(FOUR, [[]]), { metrics })).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(message),
    });
  });

  test('are all in the manual', () => {
    const manual = readFileSync(join(import.meta.dirname, '../docs/metrics.md'), 'utf8');
    expect(manual).toBe(metricsText());
  });
});
