import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { graphUnder } from '../sim/scenarios/graph/settings.js';
import { exportRun, fork, InputError, replay, resume } from '../study/index.js';
import { folder, records, run } from './support/runs.js';
import { mockModel, SMALL } from './support/saved.js';

const SOULS = Object.fromEntries(
  ['ada', 'bob', 'cy'].map((name) => [`souls/${name}.md`, `# ${name}\n\n## Identity\n\nI am ${name}.\n`]),
);
const QUIET = { ticks: 2, cohorts: [{ generate: 8, activity: 0 }] };

function followsIn(dir) {
  const standing = new Set();
  for (const { type, kind, agent, target, undo } of records(dir))
    if (type === 'follow' && kind === 'agent') standing[undo ? 'delete' : 'add'](`${agent}>${target}`);
  return [...standing].sort();
}

describe('a run with a graph', () => {
  test.each(['{ scaleFree: 2, homophily: { by: cohort, share: 0.7 } }', './edges.txt'])(
    '%s resumes and replays without its first files',
    async (graph) => {
      const cohorts = [...SMALL.cohorts, { souls: './souls', model: 'mock' }];
      const dir = folder({
        ...SOULS,
        'edges.txt': 'ada bob\ncy ada\n',
        'study.yaml': `ticks: 3\ngraph: ${graph}\ncohorts: ${JSON.stringify(cohorts)}`,
      });
      const whole = await run(join(dir, 'study.yaml'), mockModel().options);
      const paused = await run(join(dir, 'study.yaml'), { ...mockModel().options, budget: 0 });
      expect(paused.status).toBe('paused');
      rmSync(dir, { recursive: true });
      const opening = records(whole.dir).findIndex(({ type }) => type === 'commit');
      const given = records(whole.dir)
        .slice(0, opening)
        .filter(({ type }) => type === 'follow');
      expect(given).toHaveLength(graph.startsWith('{') ? 14 : 2);
      expect((await resume(paused.dir, { ...mockModel().options, budget: 100 })).digest).toBe(whole.digest);
      expect(await replay(paused.dir)).toMatchObject({ digest: whole.digest, mismatch: undefined });
    },
  );

  test.each(['csv', 'gexf'])('can start from the follows.%s of another', async (format) => {
    const first = await run({ ticks: 4, graph: { smallWorld: 2 }, cohorts: [{ generate: 8, activity: 1 }] });
    const out = join(folder(), 'export');
    await exportRun(first.dir, { format, out });
    const second = await run({ ...QUIET, graph: join(out, `follows.${format}`) });
    expect(followsIn(second.dir).length).toBeGreaterThanOrEqual(16);
    expect(followsIn(second.dir)).toEqual(followsIn(first.dir));
  });

  test('takes on the graph of a fork', async () => {
    const parent = await run({ ...QUIET, graph: { smallWorld: 2, rewire: 0 } });
    const child = await fork(parent.dir, { at: 1, with: 'graph: { rewire: 1 }', out: join(folder(), 'fork') });
    const fresh = await run({ ...QUIET, graph: { smallWorld: 2, rewire: 1 } });
    expect(followsIn(child.dir)).toEqual(followsIn(fresh.dir));
    expect(followsIn(child.dir)).not.toEqual(followsIn(parent.dir));
  });

  test.each([
    ['{ scaleFree: 3, random: 8 }', 'study.yaml:2: "random" cannot stand beside "scaleFree"'],
    ['{ scalefree: 3 }', 'study.yaml:2: unknown key "scalefree". Did you mean "scaleFree"?'],
    ['{ random: 0 }', 'study.yaml:2: "random" must be at least 1'],
    ['{ random: 2.5 }', '"random" must be a whole number, not 2.5'],
    ['{ random: 2, homophily: { by: cohort, share: 80% } }', '"homophily.share" must be a number, not "80%"'],
    ['3', 'study.yaml:2: "graph" must be a path, or one of'],
    ['./gone.csv', 'gone.csv: no such file'],
    ['{ random: 4 }', 'Lower it to 3 or less'],
  ])('%s is refused before any call', async (graph, message) => {
    const dir = folder({ 'study.yaml': `cohorts: [{ generate: 4, model: mock }]\ngraph: ${graph}\n` });
    const { options, requests } = mockModel();
    const error = await run(join(dir, 'study.yaml'), options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
    expect(requests).toEqual([]);
  });
});

describe('what a change keeps of a graph', () => {
  const homophily = { by: 'party', share: 0.8 };
  const ring = { smallWorld: 6, rewire: 0.3 };
  test.each([
    [{ graph: ring }, { graph: { random: 8 } }, { graph: {} }],
    [{ graph: ring }, { graph: { smallWorld: 4 } }, { graph: ring }],
    [{ graph: ring, homophily }, { ticks: 9 }, { graph: ring, homophily }],
    [{ graph: { ...ring, homophily } }, { graph: { random: 8 } }, { graph: { homophily } }],
    [{ graph: { ...ring, homophily } }, { homophily: { share: 1 } }, { graph: ring, homophily }],
    [{ graph: ring, homophily }, { graph: { homophily: { share: 1 } } }, { graph: { ...ring, homophily } }],
    [{ graph: ring, homophily }, { graph: 'edges.csv' }, { graph: ring }],
  ])('of %j under %j', (base, change, kept) => expect({ ...base, ...graphUnder(base, change) }).toEqual(kept));
});
